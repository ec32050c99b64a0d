package reports

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// gapBetween estimates how far one level's score is above another's, if the same fits wrote both. A seed's luck and
// further training then move the two together, and only their difference counts.
func gapBetween(than, better runlog.Row, score string) (gap statistics.Estimate, ok bool) {
	sameFit := func(a, b *runlog.Run) bool {
		_, aScored := a.Scores[score]
		_, bScored := b.Scores[score]
		return a.Work == b.Work && aScored && bScored
	}
	low, high := curvesOf(than, runlog.CurveAt(score, than.Control)), curvesOf(better, runlog.CurveAt(score, better.Control))
	sameLength := func(a, b []statistics.Checkpoint) bool { return len(a) == len(b) }
	if than.Control == better.Control || !slices.EqualFunc(than.Runs, better.Runs, sameFit) ||
		!slices.EqualFunc(low, high, sameLength) || len(low) != len(curvesOf(than, runlog.Overall)) {
		return gap, false
	}
	var runs []statistics.Run
	for i, a := range than.Runs {
		from, to := a.Details[score].Resampled, better.Runs[i].Details[score].Resampled
		runs = append(runs, statistics.Run{Score: better.Runs[i].Scores[score] - a.Scores[score], Resampled: floats.SubTo(make([]float64, len(to)), to, from)})
	}
	for i := range high {
		for k := range high[i] {
			high[i][k].Score -= low[i][k].Score
		}
	}
	gap = statistics.Summarize(runs)
	gap.Rise = statistics.RiseOf(high)
	return gap, true
}
