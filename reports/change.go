package reports

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/metrics/statistics"
)

// A Change is how one score moves from one system to another.
type Change struct {
	// P is Holm-corrected within the comparison that holds the change.
	statistics.Difference
	// Lack, unless empty, says why there is no difference to show.
	Lack string `json:"lack,omitempty"`

	Decimals Decimals `json:"-"`
}

func unmeasured(lack string) Change {
	return Change{Difference: statistics.Difference{P: 1}, Lack: lack}
}

// NewChange compares two cells of one score.
func NewChange(from, to Cell) Change {
	switch {
	case from.N == 0:
		return unmeasured(from.Lack)
	case to.N == 0:
		return unmeasured(to.Lack)
	case from.ByRow != to.ByRow:
		return unmeasured("needs another run")
	case Clash(from, to) != nil:
		return unmeasured("signatures differ")
	}
	return Change{Difference: statistics.Compare(from.Estimate, to.Estimate), Decimals: max(from.Decimals, to.Decimals)}
}

// Clash returns the signatures of two cells, unless they are all the same.
func Clash(a, b Cell) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Signatures, b.Signatures))))
	if len(all) < 2 {
		return nil
	}
	return all
}

// Correct applies Holm's correction to one family of changes. Those not measured
// yet count too, so that p does not grow as runs finish.
func Correct(family []*Change) {
	p := make([]float64, len(family))
	for i, c := range family {
		p[i] = c.P
	}
	for i, adjusted := range statistics.Holm(p) {
		family[i].P = adjusted
	}
}

// Text is the change with its interval, or the reason why there is none.
func (c Change) Text() string {
	if c.Lack != "" {
		return c.Lack
	}
	return fmt.Sprintf("%s [%s, %s]", c.Decimals.signed(c.Change), c.Decimals.signed(c.Low), c.Decimals.signed(c.High))
}

// Statistics returns p, the seed error and the sampling error.
func (c Change) Statistics() []string {
	if c.Lack != "" {
		return make([]string, len(StatisticsHeader))
	}
	return []string{PText(c.P), c.Decimals.Text(c.SeedError), c.Decimals.Text(c.SamplingError)}
}

// ChangeHeader heads [Change.Text].
const ChangeHeader = "Change [95% interval]"

// StatisticsHeader heads [Change.Statistics].
var StatisticsHeader = []string{"p (Holm)", "Seed error", "Sampling error"}

// Doubt says why a row's scores may not stand for its system, if there is a reason.
func (r Row) Doubt() string {
	if r.unsound() == "" && r.StillRising() {
		return r.System + " was still learning"
	}
	return r.unsound()
}

// unsound says why a row can settle no claim, if there is a reason.
func (r Row) unsound() string {
	switch {
	case r.Misfits():
		return r.System + "'s outputs do not fit their inputs"
	case slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.N < c.Planned }):
		return r.System + " has unfinished runs"
	case r.hasOneSeed():
		return r.System + " has only one seed"
	case r.OneDraw:
		return r.System + " is one file of outputs; give a file for each {seed}, or say that it is deterministic"
	}
	return ""
}

func (r Row) hasOneSeed() bool { return len(r.Runs) == 1 && r.isRandom() }
