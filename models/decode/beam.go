package decode

import (
	"math"
	"slices"
)

// A Hypothesis is the start of a sentence.
type Hypothesis struct {
	parent    *Hypothesis
	ParentRow int // among the decoder's rows
	Word      int
	length    int
	LogP      float64
}

// Then returns the hypothesis, which is at a row, with one more word of probability p.
func (h *Hypothesis) Then(row, word int, p float32) Hypothesis {
	return Hypothesis{h, row, word, h.length + 1, h.LogP + math.Log(float64(p))}
}

// Words returns the hypothesis without its start and end marks.
func (h *Hypothesis) Words() (words []int) {
	for ; h != nil && h.parent != nil; h = h.parent {
		if h.Word != End {
			words = append(words, h.Word)
		}
	}
	slices.Reverse(words)
	return words
}

// score is normalised by length, or short sentences would always win.
func (h *Hypothesis) score() float64 { return h.LogP / float64(h.length) }

// A Beam is the search for one sentence.
type Beam struct {
	Live []Hypothesis // as many as the width, or none once it is over
	Best *Hypothesis  // of those that have ended

	// offers are the likeliest candidates of this step, in order, and unended counts those that go on.
	offers  []Hypothesis
	unended int
}

// NewBeam returns a search that has not begun.
func NewBeam(width int) Beam {
	live := slices.Repeat([]Hypothesis{{Word: Start, LogP: math.Inf(-1)}}, width)
	live[0].LogP = 0
	return Beam{Live: live}
}

// Least returns a probability that a word after h must exceed to be worth offering.
func (b *Beam) Least(h *Hypothesis) float32 {
	if b.unended < len(b.Live) || math.IsInf(b.offers[len(b.offers)-1].LogP, -1) {
		return 0
	}
	const slack = 0.999 // for rounding
	return float32(slack * math.Exp(b.offers[len(b.offers)-1].LogP-h.LogP))
}

// Offer considers a candidate for the next step. Of equals, the first is preferred.
func (b *Beam) Offer(h Hypothesis) {
	at := len(b.offers)
	for at > 0 && h.LogP > b.offers[at-1].LogP {
		at--
	}
	if b.offers = slices.Insert(b.offers, at, h); h.Word != End {
		b.unended++
	}
	// Nothing counts that ranks below a full beam.
	for last := len(b.offers) - 1; b.unended > len(b.Live) || b.unended == len(b.Live) && b.offers[last].Word == End; last-- {
		if b.offers[last].Word != End {
			b.unended--
		}
		b.offers = b.offers[:last]
	}
}

// Advance keeps the likeliest offers. The search is over when the likeliest of
// all has ended, or after the last step.
func (b *Beam) Advance(last bool) {
	width := len(b.Live)
	b.Live = make([]Hypothesis, 0, width)
	for rank, h := range b.offers {
		if h.Word != End && !last {
			b.Live = append(b.Live, h)
			continue
		}
		if b.Best == nil || h.score() > b.Best.score() {
			b.Best = new(h)
		}
		if rank == 0 {
			break
		}
	}
	b.offers, b.unended = b.offers[:0], 0
	// A model that is sure of itself may offer too few candidates.
	for len(b.Live) > 0 && len(b.Live) < width {
		filler := b.Live[0]
		filler.LogP = math.Inf(-1)
		b.Live = append(b.Live, filler)
	}
}
