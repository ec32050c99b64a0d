package reports

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/metrics/significance"
)

// A Change is how one score moves from one system to another.
type Change struct {
	// P is Holm-corrected within the claim or the comparison that holds the change.
	significance.Difference
	// Lack, unless empty, says why there is no difference to show.
	Lack string `json:"lack,omitempty"`

	decimals decimals
}

func unmeasured(lack string) Change {
	return Change{Difference: significance.Difference{P: 1}, Lack: lack}
}

func newChange(from, to Cell) Change {
	switch {
	case from.N == 0:
		return unmeasured(from.Lack)
	case to.N == 0:
		return unmeasured(to.Lack)
	case clash(from, to) != nil:
		return unmeasured("signatures differ")
	}
	return Change{Difference: significance.Compare(from.Estimate, to.Estimate), decimals: max(from.decimals, to.decimals)}
}

// clash returns the signatures of two cells, unless they are all the same.
func clash(a, b Cell) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Signatures, b.Signatures))))
	if len(all) < 2 {
		return nil
	}
	return all
}

// correct applies Holm's correction to one family of changes. Those not measured
// yet count too, so that p does not grow as runs finish.
func correct(family []*Change) {
	p := make([]float64, len(family))
	for i, c := range family {
		p[i] = c.P
	}
	for i, adjusted := range significance.Holm(p) {
		family[i].P = adjusted
	}
}

// Text is the change with its interval, or the reason why there is none.
func (c Change) Text() string {
	if c.Lack != "" {
		return c.Lack
	}
	return fmt.Sprintf("%s [%s, %s]", c.decimals.signed(c.Change), c.decimals.signed(c.Low), c.decimals.signed(c.High))
}

// statistics returns p, the seed error and the sampling error.
func (c Change) statistics() []string {
	if c.Lack != "" {
		return make([]string, len(statisticsHeader))
	}
	return []string{pText(c.P), c.decimals.text(c.SeedError), c.decimals.text(c.SamplingError)}
}

const changeHeader = "Change [95% interval]"

var statisticsHeader = []string{"p (Holm)", "Seed error", "Sampling error"}

// doubt says why a row's scores may not stand for its system, if there is a reason.
func (r Row) doubt() string {
	switch {
	case slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.N < c.Planned }):
		return r.System + " has unfinished runs"
	case r.StillRising():
		return r.System + " was still learning"
	case len(r.Runs) == 1 && r.Runs[0].Seed != nil:
		return r.System + " has only one seed"
	}
	return ""
}
