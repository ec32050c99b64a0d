package editor

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A beam is the search for one sentence. Every edit leaves fewer flaws, so drafts are kept, and compared, by how many they have.
type beam struct {
	*settings
	request
	reference wording
	joins     joins
	options   []option
	drafts    [][]*draft // by flaws, cheapest first
	best      *draft     // of those in which nothing has to go, once proofread
	finished  []*draft   // that have yet to be
}

// newBeam starts from the reference and, in case that cannot be mended, from the nearest plain sentences and from nothing.
func (s *searcher) newBeam(x corpus.Record, reference template) *beam {
	b := &beam{settings: s.settings, request: s.newRequest(x), reference: wordingOf(reference), joins: s.Joins}
	for class, p := range s.Phrases {
		if o, ok := b.optionOf(class, p); ok {
			b.options = append(b.options, o)
		}
	}
	b.best = b.read(nil)
	b.best.cost = b.Style * b.reference.distance(nil)
	for _, t := range append(b.nearest(s.Examples), reference) {
		b.offer(b.read(t))
	}
	return b
}

// nearest returns the examples whose slots and implied values differ least from the record's.
func (b *beam) nearest(examples []example) (templates []template) {
	type ranked struct {
		*example
		distance int
	}
	var kept []ranked
	for i := range examples {
		e := &examples[i]
		distance := 0 // less that of an empty sentence
		for k, slot := range e.Slots {
			if distance++; countOf(e.Slots[:k], slot) < len(b.bySlot[slot]) {
				distance -= 2
			}
		}
		for _, t := range e.Implied {
			if distance++; slices.Contains(b.traits, t) {
				distance -= 2
			}
		}
		kept = keepLeast(kept, ranked{e, distance}, 2*b.Hypotheses, func(x, y ranked) int {
			return cmp.Or(x.distance-y.distance, len(y.Templates)-len(x.Templates))
		})
	}
	for _, r := range kept {
		templates = append(templates, r.Templates...)
	}
	return templates
}

func countOf(ids []int, id int) (n int) {
	for _, other := range ids {
		if other == id {
			n++
		}
	}
	return n
}

// keepLeast adds an item to a sorted list of at most n, after its equals.
func keepLeast[T any](list []T, item T, n int, compare func(x, y T) int) []T {
	at := len(list)
	for at > 0 && compare(item, list[at-1]) < 0 {
		at--
	}
	if at == n {
		return list
	}
	return slices.Insert(list[:min(len(list), n-1)], at, item)
}

// total adds the cost of stating in plain words what a draft lacks, which is that of two of the worst edits.
func (b *beam) total(d *draft) float64 {
	return d.cost + d.proof + float64(d.missing)*2*(b.MaxDoubt*b.MaxDoubt+b.Style*order)
}

func (b *beam) offer(d *draft) {
	d.cost = d.doubt + b.Style*b.reference.distance(d.template)
	if d.flaws == d.missing && len(d.template) > 0 && !slices.ContainsFunc(b.finished, func(o *draft) bool { return o.cost <= d.cost && o.resembles(d) }) {
		b.finished = keepLeast(b.finished, d, 2*b.Hypotheses, func(x, y *draft) int { return cmp.Compare(b.total(x), b.total(y)) })
	}
	b.drafts = append(b.drafts, make([][]*draft, max(d.flaws+1-len(b.drafts), 0))...)
	rivals := b.drafts[d.flaws]
	twin := slices.IndexFunc(rivals, d.resembles)
	switch {
	case len(d.template) == 0 || twin != none && rivals[twin].cost <= d.cost:
		return
	case twin != none:
		rivals = slices.Delete(rivals, twin, twin+1)
	}
	b.drafts[d.flaws] = keepLeast(rivals, d, b.Hypotheses, func(x, y *draft) int { return cmp.Compare(x.cost, y.cost) })
}

// take removes the most flawed drafts that could still beat the best sentence, if proofreading found half as much in them.
func (b *beam) take() (drafts []*draft) {
	for len(drafts) == 0 && len(b.drafts) > 1 {
		last := len(b.drafts) - 1
		drafts, b.drafts = slices.DeleteFunc(b.drafts[last], func(d *draft) bool { return d.cost+b.best.proof/2 >= b.total(b.best) }), b.drafts[:last]
	}
	return drafts
}
