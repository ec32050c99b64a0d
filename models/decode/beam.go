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
}

// NewBeam returns a search that has not begun.
func NewBeam(width int) Beam {
	live := slices.Repeat([]Hypothesis{{Word: Start, LogP: math.Inf(-1)}}, width)
	live[0].LogP = 0
	return Beam{Live: live}
}

// Advance keeps the likeliest candidates. The search is over when the likeliest of
// all has ended, or after the last step.
func (b *Beam) Advance(candidates []Hypothesis, last bool) {
	width := len(b.Live)
	b.Live = make([]Hypothesis, 0, width)
	for rank := 0; rank < len(candidates) && len(b.Live) < width; rank++ {
		// Few are taken, so selecting them is quicker than sorting all.
		for i := rank + 1; i < len(candidates); i++ {
			if candidates[i].LogP > candidates[rank].LogP {
				candidates[i], candidates[rank] = candidates[rank], candidates[i]
			}
		}
		if candidates[rank].Word != End && !last {
			b.Live = append(b.Live, candidates[rank])
			continue
		}
		if ended := candidates[rank]; b.Best == nil || ended.score() > b.Best.score() {
			b.Best = &ended
		}
		if rank == 0 {
			break
		}
	}
	// A model that is sure of itself may offer too few candidates.
	for len(b.Live) > 0 && len(b.Live) < width {
		filler := b.Live[0]
		filler.LogP = math.Inf(-1)
		b.Live = append(b.Live, filler)
	}
}
