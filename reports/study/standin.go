package study

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const standInNote = "Each test sentence that all the judges have read gets a grade from 1 to 5 in each aspect. Grades are mean±sd over seeds. " +
	"Of two sentences, the better has a sum of grades that is at least half a point higher, and each seed of one system meets each of the other. " +
	"The lead is in that sum, and its interval allows for both the seeds and the sentences."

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
		seeds := map[string][]sentenceScores{}
		for _, system := range append(systems, spec.Human) {
			var err error
			if seeds[system], err = scoresBySeed(ctx, log, t, system); err != nil {
				return v, err
			}
		}
		if graders := gradersOf(t, seeds[spec.Human]); len(graders) > 0 {
			p, err := standInPanel(ctx, log, t, systems, design.Ours, graders, seeds)
			if v.Panels = append(v.Panels, p); err != nil {
				return v, err
			}
		}
	}
	if len(v.Panels) == 0 {
		return Evaluation{}, nil
	}
	return v, nil
}

// sentenceScores are one run's, by column and instance.
type sentenceScores [][]float64

func scoresBySeed(ctx context.Context, log *runlog.Log, t reports.Table, system string) (seeds []sentenceScores, _ error) {
	row, _ := t.Row(system)
	for _, run := range reports.Filter(row.Runs, row.IsScored) {
		scores := make(sentenceScores, len(t.Columns))
		for c, column := range t.Columns {
			var err error
			if scores[c], err = log.SentenceScores(ctx, run.ID, column); err != nil {
				return nil, err
			}
		}
		seeds = append(seeds, scores)
	}
	return seeds, nil
}

func standInPanel(ctx context.Context, log *runlog.Log, t reports.Table, systems []string, ours string, graders []grader, seeds map[string][]sentenceScores) (Panel, error) {
	top := reports.Grid{Header: []string{"Graded automatically"}, TextWidths: []int{reports.LabelWidth}}
	var sources []string
	for _, g := range graders {
		top.Header, sources = append(top.Header, g.title), append(sources, g.source(t))
	}
	totals, graded := map[string][][]float64{}, []int{} // by system, seed and instance
	for _, system := range systems {
		means := make([][]float64, len(graders))
		for _, scores := range seeds[system] {
			grades, positions := gradesOf(graders, scores)
			if positions == nil {
				continue
			}
			total := make([]float64, len(grades[0]))
			for g := range graders {
				means[g] = append(means[g], stat.Mean(grades[g], nil))
				floats.Add(total, grades[g])
			}
			totals[system], graded = append(totals[system], total), positions
		}
		fields := reports.Plain(t.Marked(system))
		for _, bySeed := range means {
			fields = append(fields, seedField(bySeed))
		}
		top.AddFields(fields)
	}
	bottom := reports.Grid{
		Header:     []string{t.Marked(ours) + " against (automatic)", "Better, %", "Same, %", "Worse, %", "Lead [95% interval]"},
		TextWidths: []int{reports.LabelWidth},
	}
	instances, err := log.InstancesAt(ctx, t.Hash, graded)
	if err != nil {
		return Panel{}, err
	}
	for _, other := range opponents(ours, systems) {
		bottom.AddFields(reports.Plain(t.Marked(other)), contest(totals[ours], totals[other], instances))
	}
	note := "No run has all the scores that the grades need."
	if len(graded) > 0 {
		note = fmt.Sprintf("%s These are %d sentences of each seed.", strings.Join(sources, " "), len(graded))
	}
	p := Panel{Title: t.Title, Notes: []string{note}}
	p.add(top)
	p.add(bottom)
	return p, nil
}

func seedField(means []float64) reports.Field {
	switch len(means) {
	case 0:
		return reports.Field{Text: reports.None}
	case 1:
		return reports.Field{Text: fmt.Sprintf("%.2f", means[0])}
	}
	return reports.Field{Text: fmt.Sprintf("%.2f±%.2f", stat.Mean(means, nil), stat.StdDev(means, nil))}
}

// contest compares the sums of grades of two systems, each by seed and instance.
func contest(ours, theirs [][]float64, instances []corpus.Instance) []reports.Field {
	if len(ours) == 0 || len(theirs) == 0 {
		return reports.Plain(reports.None, reports.None, reports.None, reports.None)
	}
	var leads []float64
	for _, a := range ours {
		for _, b := range theirs {
			for i := range a {
				leads = append(leads, math.Round(a[i]-b[i]))
			}
		}
	}
	var texts []string
	for _, share := range voteOf(leads...) {
		texts = append(texts, fmt.Sprintf("%.1f", 100*share))
	}
	d := statistics.Compare(estimate(theirs, instances), estimate(ours, instances))
	return reports.Plain(append(texts, reports.Minus(fmt.Sprintf("%+.2f [%+.2f, %+.2f]", d.Change, d.Low, d.High)))...)
}

func estimate(seeds [][]float64, instances []corpus.Instance) statistics.Estimate {
	runs := make([]statistics.Run, len(seeds))
	for s, totals := range seeds {
		stats := make([][]float64, len(totals))
		for i, total := range totals {
			stats[i] = []float64{total, 1}
		}
		runs[s].Score = stat.Mean(totals, nil)
		for _, sum := range statistics.Resample(corpus.Describe.BySubject(stats, instances)) {
			runs[s].Resampled = append(runs[s].Resampled, sum[0]/sum[1])
		}
	}
	return statistics.Summarize(runs)
}
