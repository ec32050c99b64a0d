package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// risingMargin is the gain in dev score, in points, that is too small to be worth a mark.
const risingMargin = 1

// Learning is what a run's dev curve says of its training.
type Learning struct {
	// Updates is the budget, and Chosen the update of the checkpoint that was kept.
	Updates int     `json:"updates"`
	Chosen  int     `json:"chosen"`
	Dev     float64 `json:"dev"`
	// Rising is the row's [Row.StillRising].
	Rising bool `json:"rising"`
}

// learningOf has an item for each of a row's finished runs that chose a checkpoint.
func learningOf(row runlog.Row) (all []Learning) {
	curves := curvesOf(row, runlog.Overall)
	least, _ := statistics.RiseOf(curves).Bounds(max(len(curves), 1))
	for _, curve := range curves {
		// The first of the best is kept.
		chosen := slices.MaxFunc(curve, func(a, b statistics.Checkpoint) int { return cmp.Compare(a.Score, b.Score) })
		all = append(all, Learning{Updates: curve[len(curve)-1].Update, Chosen: chosen.Update, Dev: chosen.Score, Rising: least > risingMargin})
	}
	return all
}

func curvesOf(row runlog.Row, name string) (curves [][]statistics.Checkpoint) {
	for _, run := range row.Runs {
		var curve []statistics.Checkpoint
		for _, p := range slices.Concat(run.Dev, run.DevParts) {
			if p.Curve == name {
				curve = append(curve, statistics.Checkpoint{Update: p.Update, Score: p.Value})
			}
		}
		if curve != nil {
			curves = append(curves, curve)
		}
	}
	return curves
}

// riseOf is what longer training may do to a score. One that has no dev curves may move, either
// way, by the share of itself that the overall dev score does.
func riseOf(row runlog.Row, score string, mean float64) statistics.Rise {
	for _, name := range []string{runlog.CurveAt(score, row.Control), score} {
		if curves := curvesOf(row, name); curves != nil {
			return statistics.RiseOf(curves)
		}
	}
	curves, last := curvesOf(row, runlog.Overall), 0.0
	for _, curve := range curves {
		last += curve[len(curve)-1].Score / float64(len(curves))
	}
	return statistics.RiseOf(curves).EitherWay(math.Abs(mean) / max(last, 1))
}

// StillRising says whether the dev curves clearly point to a gain from longer training.
func (r Row) StillRising() bool {
	return slices.ContainsFunc(r.Learning, func(l Learning) bool { return l.Rising })
}

// Training lays out the budget and the chosen checkpoint of each trained system.
func (t Table) Training() Grid {
	g := Grid{Header: []string{"System", "Updates", "Chosen at, by seed", "Dev score, by seed"}, TextWidths: []int{LabelWidth}}
	for _, row := range t.Distinct() {
		var updates, chosen, dev []string
		for _, l := range row.Learning {
			updates, chosen, dev = append(updates, strconv.Itoa(l.Updates)), append(chosen, strconv.Itoa(l.Chosen)), append(dev, strconv.FormatFloat(l.Dev, 'f', 1, 64))
		}
		if len(updates) > 0 {
			g.Add(row.System, strings.Join(slices.Compact(updates), ", "), strings.Join(chosen, ", "), strings.Join(dev, ", "))
		}
	}
	return g
}
