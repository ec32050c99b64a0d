package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const standInNote = "Each test sentence of a system's first seed gets whole grades: 5 for full marks, and one less for each quarter, or part of one, that it falls short. " +
	"Content and style are marked by their scores. Fluency has full marks from the median human sentence up, and none below the worst. " +
	"The better of two sentences has the higher sum of grades. Ranges are 95% intervals over instances."

// standIn fills Table 3's shape from the automatic judges.
func standIn(ctx context.Context, log *runlog.Log, r reports.Report, design *spec.Study) (Evaluation, error) {
	v := Evaluation{
		Link: "Stand-in", Title: "Automatic stand-in for the human evaluation", Notes: []string{standInNote},
		Warnings: []string{"No person gave these grades. They come from the automatic scores, and do not compare with people's ratings."},
	}
	for _, t := range r.Tables {
		if design == nil || !design.Covers(t.Dataset) {
			continue
		}
		systems := reports.Filter(design.Systems, func(system string) bool { return t.RowIndex(system) >= 0 })
		if len(systems) == 0 || t.Task != corpus.Describe { // Content is graded against a record.
			continue
		}
		scores, err := t.SentenceScores(ctx, log)
		if err != nil {
			return v, err
		}
		t := gradedTable{t}
		if graders := t.graders(scores); len(graders) > 0 {
			v.Panels = append(v.Panels, t.standInPanel(systems, design.Ours, graders, scores))
		}
	}
	if len(v.Panels) == 0 {
		return Evaluation{}, nil
	}
	return v, nil
}

type gradedTable struct{ reports.Table }

// A grader grades sentences in one aspect, by the mean of some columns' marks.
type grader struct {
	title   string
	columns []int
	// mark turns a sentence's score in a column into a share of full marks.
	mark func(column int, score float64) float64
}

// graders has an item for each aspect that can be graded. Each takes the scores of
// the aspect's first metric, which is its judge.
func (t gradedTable) graders(scores reports.SentenceScores) []grader {
	var graders []grader
	for a, aspect := range aspects {
		columns := t.ColumnsOf(aspect)
		if len(columns) == 0 {
			continue
		}
		judge := t.Columns[columns[0]].Metric
		g := grader{aspectTitles[a], slices.DeleteFunc(columns, func(c int) bool { return t.Columns[c].Metric != judge }), t.percentMark}
		if aspect == experiments.Fluency {
			human := t.RowIndex(spec.Human)
			if human < 0 || scores[human] == nil {
				continue
			}
			g.mark = t.markAmong(scores[human])
		}
		graders = append(graders, g)
	}
	return graders
}

// percentMark is for scores from 0 to 100.
func (t gradedTable) percentMark(column int, score float64) float64 {
	if t.Columns[column].LowerIsBetter {
		score = 100 - score
	}
	return min(max(score/100, 0), 1)
}

// markAmong is for scores on no fixed scale. The mark is twice the share of the
// human sentences that are no better.
func (t gradedTable) markAmong(human [][]float64) func(column int, score float64) float64 {
	merits := make([][]float64, len(human))
	for c, scores := range human {
		for _, score := range scores {
			merits[c] = append(merits[c], reports.Merit(t.Columns[c], score))
		}
		slices.Sort(merits[c])
	}
	return func(c int, score float64) float64 {
		noBetter := sort.Search(len(merits[c]), func(i int) bool { return merits[c][i] > reports.Merit(t.Columns[c], score) })
		return min(1, 2*float64(noBetter)/float64(len(merits[c])))
	}
}

// grades grades each sentence of a row, given its scores by column.
func (g grader) grades(scores [][]float64) []float64 {
	const slack = 1e-4 // for scores that the log has rounded to float32
	if scores == nil {
		return nil
	}
	grades := make([]float64, len(scores[0]))
	for i := range grades {
		sum := 0.0
		for _, c := range g.columns {
			sum += g.mark(c, scores[c][i])
		}
		grades[i] = 1 + math.Floor(4*sum/float64(len(g.columns))+slack)
	}
	return grades
}

func (t gradedTable) standInPanel(systems []string, ours string, graders []grader, scores reports.SentenceScores) Panel {
	top := reports.Grid{Header: []string{"Graded automatically"}, TextWidths: []int{reports.LabelWidth}}
	var sources []string
	for _, g := range graders {
		var titles []string
		for _, c := range g.columns {
			titles = append(titles, t.Columns[c].Title)
		}
		top.Header, sources = append(top.Header, g.title), append(sources, fmt.Sprintf("%s is from %s.", g.title, strings.Join(titles, " and ")))
	}
	totals := map[string][]float64{} // of each sentence's grades, by system
	for _, system := range systems {
		fields := reports.Plain(t.Marked(system))
		for _, g := range graders {
			grades := g.grades(scores[t.RowIndex(system)])
			if fields = append(fields, gradeField(grades)); totals[system] == nil {
				totals[system] = grades
			} else {
				floats.Add(totals[system], grades)
			}
		}
		top.AddFields(fields)
	}
	bottom := reports.Grid{Header: append([]string{t.Marked(ours) + " against (automatic)"}, voteHeader("Better", "Same", "Worse")...), TextWidths: []int{reports.LabelWidth}}
	for _, other := range opponents(ours, systems) {
		votes := make([]vote, min(len(totals[ours]), len(totals[other]))) // none while either is unscored
		for i := range votes {
			votes[i] = voteOf(totals[ours][i] - totals[other][i])
		}
		bottom.AddFields(reports.Plain(t.Marked(other)), voteFields(votes))
	}
	p := Panel{Title: t.Title, Notes: []string{strings.Join(sources, " ")}}
	p.add(top)
	p.add(bottom)
	return p
}
