package study

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	correlationNote = "ρ is Spearman's, between a sentence's score and its mean grade, and is positive where the better score has the better grade."
	sameOrderNote   = "“Same order” is the share of the pairs that raters told apart which the score orders as they did; a tie counts half, and chance is 50."
)

// addAgreement says how well each automatic score agrees with the raters.
func (s survey) addAgreement(ctx context.Context, log *runlog.Log, p *Panel) error {
	g := reports.Grid{Header: []string{"Automatic score against people"}, TextWidths: []int{reports.LabelWidth}}
	graded, ordered := s.graded(), s.ordered()
	if len(graded) > 0 {
		for _, title := range aspectTitles {
			g.Header = append(g.Header, "ρ with "+title)
		}
		g.Header, p.Notes = append(g.Header, "Sentences"), append(p.Notes, correlationNote)
	}
	if len(ordered) > 0 {
		g.Header, p.Notes = append(g.Header, "Same order, %", "Pairs"), append(p.Notes, sameOrderNote)
	}
	if len(graded)+len(ordered) == 0 {
		return nil
	}
	for _, column := range s.table.Columns {
		merits, err := s.merits(ctx, log, column)
		if err != nil {
			return err
		}
		if merits == nil || column.NeedsControl {
			continue
		}
		// A costly score has read only some of the sentences.
		read := func(q runlog.Question) bool { return !math.IsNaN(merits(q, 0)) }
		pairs := reports.Filter(ordered, func(p orderedPair) bool { return read(p.question) })
		if sentences := reports.Filter(graded, read); (len(graded) == 0 || len(sentences) > 0) && (len(ordered) == 0 || len(pairs) > 0) {
			g.AddFields(reports.Plain(reports.Heading(column)), s.correlations(sentences, merits), sameOrder(pairs, merits))
		}
	}
	p.add(g)
	return nil
}

// meritsOf gives the merit of one of a question's outputs by some score.
type meritsOf func(q runlog.Question, output int) float64

// merits is nil unless all the rated runs have the score.
func (s survey) merits(ctx context.Context, log *runlog.Log, column runlog.Column) (meritsOf, error) {
	scores := map[string][]float64{}
	for system, run := range s.Runs {
		values, err := log.SentenceScores(ctx, run, column)
		if err != nil || values == nil {
			return nil, err
		}
		scores[system] = values
	}
	return func(q runlog.Question, output int) float64 {
		return reports.Merit(column, scores[q.Outputs[output].Systems[0]][q.Position])
	}, nil
}

func (s survey) correlations(graded []runlog.Question, merits meritsOf) []reports.Field {
	if len(graded) == 0 {
		return nil
	}
	var fields []reports.Field
	for a := range aspects {
		var scores, grades []float64
		for _, q := range graded {
			scores, grades = append(scores, merits(q, 0)), append(grades, stat.Mean(s.gradesOf(q, a), nil))
		}
		fields = append(fields, coefficient(statistics.Spearman(scores, grades)))
	}
	return append(fields, reports.Field{Text: fmt.Sprint(len(graded))})
}

// An orderedPair is two outputs of a question, of which most raters put one higher.
type orderedPair struct {
	question      runlog.Question
	higher, lower int
}

func (s survey) ordered() []orderedPair {
	var pairs []orderedPair
	for _, q := range reports.Filter(s.questions, func(q runlog.Question) bool { return q.Kind != runlog.Grade }) {
		for a := range q.Outputs {
			for b := range q.Outputs {
				if floats.Sum(s.leads(q, a, b)) > 0 {
					pairs = append(pairs, orderedPair{q, a, b})
				}
			}
		}
	}
	return pairs
}

func sameOrder(pairs []orderedPair, merits meritsOf) []reports.Field {
	if len(pairs) == 0 {
		return nil
	}
	leads := make([]float64, len(pairs))
	for i, p := range pairs {
		leads[i] = merits(p.question, p.higher) - merits(p.question, p.lower)
	}
	v := voteOf(leads...)
	return reports.Plain(fmt.Sprintf("%.1f", 100*(v[0]+v[1]/2)), fmt.Sprint(len(pairs)))
}
