package runlog

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// MeanOnDev is what points are compared by. It does not depend on the order of the seeds, and is 0 for none.
func MeanOnDev(scores []float64) float64 {
	if len(scores) == 0 {
		return 0
	}
	return stat.Mean(slices.Sorted(slices.Values(scores)), nil)
}

// listed returns each row and then its points, with the name of the row that a point belongs to.
func (t Table) listed(yield func(row Row, pointOf string) bool) {
	for _, row := range t.Rows {
		if !yield(row, "") {
			return
		}
		for _, point := range row.Points {
			if !yield(point, row.System) {
				return
			}
		}
	}
}

// isUndecided says whether the row has points, and none is chosen.
func (r Row) isUndecided() bool {
	return len(r.Points) > 0 && !slices.ContainsFunc(r.Points, func(point Row) bool { return point.Chosen })
}

// withChoiceOf gives an undecided row the choice that another has made among the same points.
func (r Row) withChoiceOf(other Row) Row {
	same := slices.EqualFunc(r.Points, other.Points, func(a, b Row) bool { return a.Runs[0].isLike(b.Runs[0]) })
	if same && r.isUndecided() && !other.isUndecided() {
		r.Runs, r.NeedsReferenceRecord, r.Departures = other.Runs, other.NeedsReferenceRecord, other.Departures
		r.Points = slices.Clone(r.Points)
		for i := range r.Points {
			r.Points[i].Chosen = other.Points[i].Chosen
		}
	}
	return r
}
