package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// An Evaluation is the paper's Table 3, from people or from the automatic judges.
type Evaluation struct {
	// Link is its short name in the page's menu.
	Link, Title string
	// Warnings come before the panels, and Notes after.
	Warnings, Notes []string
	// Panels has an item for each dataset.
	Panels []Panel
}

// A Panel is the part of an evaluation that concerns one dataset.
type Panel struct {
	Title string
	Grids []reports.Grid
	Notes []string
}

func (p *Panel) add(g reports.Grid) {
	if len(g.Lines) > 0 {
		p.Grids = append(p.Grids, g)
	}
}

// Evaluations keeps apart what people, chat models and the judges say. It leaves out any that have said nothing.
func Evaluations(ctx context.Context, log *runlog.Log, r reports.Report, e runlog.Experiment) ([]Evaluation, error) {
	human, err := humanEvaluation(ctx, log, r, e)
	if err != nil {
		return nil, err
	}
	byModels, modelsErr := modelEvaluation(ctx, log, r, e)
	automatic, err := standIn(ctx, log, r, e.Study)
	all := slices.DeleteFunc([]Evaluation{human, byModels, automatic}, func(e Evaluation) bool { return e.Title == "" })
	for i := range all {
		all[i].Notes = slices.Concat(all[i].Notes, departures(r, e.Study))
	}
	return all, cmp.Or(modelsErr, err)
}

// departures explains the marks of a study's systems, since its tables may be read without the others.
func departures(r reports.Report, design *spec.Study) []string {
	var rows []reports.Row
	for _, t := range r.Tables {
		rows = append(rows, t.Rows...)
	}
	return reports.DepartureNotes(reports.Filter(rows, func(row reports.Row) bool { return design != nil && slices.Contains(design.Systems, row.System) }))
}

// aspects are what is graded, in the order of [runlog.Marks].
var (
	aspects      = [...]experiments.Aspect{experiments.Content, experiments.Style, experiments.Fluency}
	aspectTitles = [len(aspects)]string{"Content", "Style", "Fluency"}
)

// gradeField is the mean of a grade for each instance, with its interval.
func gradeField(grades []float64) reports.Field {
	if len(grades) == 0 {
		return reports.Field{Text: reports.None}
	}
	f := reports.Field{Text: fmt.Sprintf("%.2f", stat.Mean(grades, nil))}
	if len(grades) > 1 {
		low, high := statistics.MeanInterval(grades)
		f.Aside = fmt.Sprintf("%.2f–%.2f", max(low, 1), min(high, 5))
	}
	return f
}

// opponents returns the systems that ours is set against, if it is among them.
func opponents(ours string, systems []string) []string {
	return reports.Filter(systems, func(other string) bool { return other != ours && slices.Contains(systems, ours) })
}

// A vote says how far one system came out better than another on one instance,
// the same, and worse. Its parts add up to 1.
type vote [3]float64

// voteOf takes how much better the first system was in each of some judgements.
func voteOf(leads ...float64) (v vote) {
	for _, lead := range leads {
		switch {
		case lead > 0:
			v[0]++
		case lead == 0:
			v[1]++
		default:
			v[2]++
		}
	}
	floats.Scale(1/float64(len(leads)), v[:])
	return v
}

// voteHeader names the figures of voteFields.
func voteHeader(better, same, worse string) []string {
	return []string{better + ", %", same + ", %", worse + ", %", "Wins, ties, losses", "Sign test p"}
}

// voteFields gives each instance the same weight, since its raters are not independent.
func voteFields(votes []vote) []reports.Field {
	if len(votes) == 0 {
		return reports.Plain(reports.None, reports.None, reports.None, reports.None, reports.None)
	}
	var sum vote
	var wins, losses int
	for _, v := range votes {
		floats.Add(sum[:], v[:])
		if v[0] > v[2] {
			wins++
		} else if v[0] < v[2] {
			losses++
		}
	}
	var fields []reports.Field
	for _, total := range sum {
		share := min(1, total/float64(len(votes)))
		low, high := statistics.ShareInterval(share, len(votes))
		fields = append(fields, reports.Field{Text: fmt.Sprintf("%.1f", 100*share), Aside: fmt.Sprintf("%.1f–%.1f", 100*low, 100*high)})
	}
	return append(fields, reports.Plain(fmt.Sprintf("%d, %d, %d", wins, len(votes)-wins-losses, losses), reports.PText(statistics.SignTest(wins, losses)))...)
}

func coefficient(value float64) reports.Field {
	if math.IsNaN(value) {
		return reports.Field{Text: reports.None}
	}
	return reports.Field{Text: reports.Minus(fmt.Sprintf("%.2f", value))}
}
