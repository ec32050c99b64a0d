package nn

import "github.com/ctrltext/ctrltext/nn/kernel"

// A Search tells decoder layers how their hypotheses go on from step to step.
// They read their memory at the first step only, so it must come from another graph.
type Search struct {
	width, maxSteps int
	step            int
	parents         []int
	arena           *kernel.Arena

	// The hypotheses of a sequence share one cache of self-attention's keys and
	// values, so none is ever copied. They have most of their past in common, and the
	// slots of those that died are used again, so the cache stays short.
	cached          []Span       // the slots in use, for each sequence
	slots           []int        // of each hypothesis's latest token; empty until assigned
	ancestry, spare Mat          // masks, for each hypothesis, the slots of the others
	host            kernel.Arena // holds those two
	mask            Mat          // the part of ancestry that is in use, on the device
}

// NewSearch returns a search for graphs that run on e.
func NewSearch(e *kernel.Engine) *Search { return &Search{arena: e.NewArena()} }

// Start begins a search with width hypotheses for each sequence.
func (s *Search) Start(width, maxSteps int) {
	s.width, s.maxSteps, s.step, s.slots = width, maxSteps, 0, s.slots[:0]
	s.arena.Reset()
	s.host.Reset()
}

// Advance moves to the next step, where hypothesis i extends parents[i] of this one.
func (s *Search) Advance(parents []int) { s.step, s.parents, s.slots = s.step+1, parents, s.slots[:0] }

// prepare readies the slots and the mask, once a step.
func (s *Search) prepare(c *Context, hypotheses *Tokens) {
	if len(s.slots) == 0 {
		s.assignSlots(hypotheses.Spans)
		s.mask = c.Put(c.Keep, s.ancestry.Slice(0, len(hypotheses.IDs)).Columns(0, kernel.WidthFor(kernel.Longest(s.cached))))
	}
}

// assignSlots finds a place in the cache for each hypothesis.
func (s *Search) assignSlots(hypotheses []Span) {
	if s.step == 0 {
		rows, capacity := len(hypotheses)*s.width, kernel.WidthFor(s.width*s.maxSteps)
		s.ancestry, s.spare, s.cached = s.host.New(rows, capacity), s.host.New(rows, capacity), s.cached[:0]
		for i := range hypotheses {
			s.cached = append(s.cached, Span{Start: i * capacity})
		}
	}
	s.ancestry, s.spare = s.spare, s.ancestry
	for i, span := range hypotheses {
		masks, used := s.ancestry.Of(span), s.cached[i].Len
		for k := 0; k < span.Len && s.step > 0; k++ {
			copy(masks.Row(k), s.spare.Row(s.parents[span.Start+k])[:used])
		}
		for k, slot := 0, 0; k < span.Len; k, slot = k+1, slot+1 {
			for slot < used && visible(masks, slot) {
				slot++
			}
			for other := range span.Len {
				masks.Row(other)[slot] = kernel.Impossible
			}
			masks.Row(k)[slot] = 0
			s.slots, s.cached[i].Len = append(s.slots, slot), max(used, slot+1)
		}
	}
}

func visible(masks Mat, slot int) bool {
	for k := range masks.Rows {
		if masks.Row(k)[slot] == 0 {
			return true
		}
	}
	return false
}
