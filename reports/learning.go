package reports

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// risingMargin is the gain in dev score, in points, that is put down to noise.
const risingMargin = 1

// Learning is what a run's dev curve says of its training.
type Learning struct {
	// Updates is the budget, and Chosen the update of the checkpoint that was kept.
	Updates int     `json:"updates"`
	Chosen  int     `json:"chosen"`
	Dev     float64 `json:"dev"`
	// Rising is set if the best of the last quarter of checkpoints beats the best
	// before them by more than a point.
	Rising bool `json:"rising"`
}

func learningOf(curve []runlog.Point) Learning {
	chosen := best(curve)
	l := Learning{Updates: curve[len(curve)-1].Update, Chosen: chosen.Update, Dev: chosen.Value}
	if before := curve[:len(curve)*3/4]; len(before) > 0 {
		l.Rising = chosen.Value > best(before).Value+risingMargin
	}
	return l
}

// best returns the first point with the highest value.
func best(curve []runlog.Point) runlog.Point {
	return slices.MaxFunc(curve, func(a, b runlog.Point) int { return cmp.Compare(a.Value, b.Value) })
}

// StillRising says whether more training would probably have helped any seed.
func (r Row) StillRising() bool {
	return slices.ContainsFunc(r.Learning, func(l Learning) bool { return l.Rising })
}

// Training lays out the budget and the chosen checkpoint of each trained system.
func (t Table) Training() Grid {
	g := Grid{Header: []string{"System", "Updates", "Chosen at, by seed", "Dev score, by seed"}, TextWidths: []int{LabelWidth}}
	for _, row := range t.Rows {
		var updates, chosen, dev []string
		for _, l := range row.Learning {
			score := strconv.FormatFloat(l.Dev, 'f', 1, 64)
			if l.Rising {
				score += "‡"
			}
			updates, chosen, dev = append(updates, strconv.Itoa(l.Updates)), append(chosen, strconv.Itoa(l.Chosen)), append(dev, score)
		}
		if len(updates) > 0 {
			g.Add(row.System, strings.Join(slices.Compact(updates), ", "), strings.Join(chosen, ", "), strings.Join(dev, ", "))
		}
	}
	return g
}
