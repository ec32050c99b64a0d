package reports

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// foldTwins finds the rows that list the same runs, as a system does that is also a point of a
// sweep. One of them stands for all: the first that is no such point, or else the first.
func (t Table) foldTwins() {
	isPoint := func(r *Row) int { return min(len(r.Swept), 1) }
	rows := make([]*Row, len(t.Rows))
	for i := range rows {
		rows[i] = &t.Rows[i]
	}
	slices.SortStableFunc(rows, func(a, b *Row) int { return isPoint(a) - isPoint(b) })
	for i, row := range rows {
		j := slices.IndexFunc(rows[:i], func(other *Row) bool {
			return slices.EqualFunc(other.Runs, row.Runs, func(a, b *runlog.Run) bool { return a.ID == b.ID })
		})
		// Published figures need their row, and so does the outcome of a choice on dev.
		if j >= 0 && !row.HasPublished() && len(row.Points) == 0 {
			row.SameAs, rows[j].Aliases = rows[j].System, append(rows[j].Aliases, row.System)
		}
	}
}

// Distinct returns the rows that stand for themselves.
func (t Table) Distinct() []Row { return Filter(t.Rows, func(r Row) bool { return r.SameAs == "" }) }

// Also names the rows that this one stands for, if there are any.
func (r Row) Also() string {
	if r.Aliases == nil {
		return ""
	}
	return "= " + strings.Join(r.Aliases, ", ")
}
