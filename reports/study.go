package reports

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/significance"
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
	Grids []Grid
	Notes []string
}

func (p *Panel) add(g Grid) {
	if len(g.Lines) > 0 {
		p.Grids = append(p.Grids, g)
	}
}

// evaluations keeps what people said apart from what the judges say. Either is zero
// if there is nothing to say.
func (r Report) evaluations(ctx context.Context, log *runlog.Log, e runlog.Experiment) ([]Evaluation, error) {
	human, err := r.humanEvaluation(ctx, log, e)
	if err != nil {
		return nil, err
	}
	automatic, err := r.standIn(ctx, log, e.Study)
	return slices.DeleteFunc([]Evaluation{human, automatic}, func(e Evaluation) bool { return e.Title == "" }), err
}

// aspects are what is graded, in the order of [runlog.Marks].
var (
	aspects      = [...]experiments.Aspect{experiments.Content, experiments.Style, experiments.Fluency}
	aspectTitles = [len(aspects)]string{"Content", "Style", "Fluency"}
)

// none stands where there is no figure.
const none = "–"

// gradeField is the mean of a grade for each instance, with its interval.
func gradeField(grades []float64) Field {
	if len(grades) == 0 {
		return Field{Text: none}
	}
	f := Field{Text: fmt.Sprintf("%.2f", stat.Mean(grades, nil))}
	if len(grades) > 1 {
		low, high := significance.MeanInterval(grades)
		f.Aside = fmt.Sprintf("%.2f–%.2f", max(low, 1), min(high, 5))
	}
	return f
}

// opponents returns the systems that ours is set against, if it is among them.
func opponents(ours string, systems []string) []string {
	return filter(systems, func(other string) bool { return other != ours && slices.Contains(systems, ours) })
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
func voteFields(votes []vote) []Field {
	if len(votes) == 0 {
		return plain(none, none, none, none, none)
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
	var fields []Field
	for _, total := range sum {
		share := min(1, total/float64(len(votes)))
		low, high := significance.ShareInterval(share, len(votes))
		fields = append(fields, Field{Text: fmt.Sprintf("%.1f", 100*share), Aside: fmt.Sprintf("%.1f–%.1f", 100*low, 100*high)})
	}
	return append(fields, plain(fmt.Sprintf("%d, %d, %d", wins, len(votes)-wins-losses, losses), pText(significance.SignTest(wins, losses)))...)
}

func coefficient(value float64) Field {
	if math.IsNaN(value) {
		return Field{Text: none}
	}
	return Field{Text: minus(fmt.Sprintf("%.2f", value))}
}
