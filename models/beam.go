package models

import (
	"math"
	"slices"
)

// A hypothesis is the start of a sentence.
type hypothesis struct {
	parent    *hypothesis
	parentRow int // among the decoder's rows
	word      int
	length    int
	logP      float64
}

// words returns the hypothesis without its start and end marks.
func (h *hypothesis) words() (words []int) {
	for ; h != nil && h.parent != nil; h = h.parent {
		if h.word != endID {
			words = append(words, h.word)
		}
	}
	slices.Reverse(words)
	return words
}

// score is normalised by length, or short sentences would always win.
func (h *hypothesis) score() float64 { return h.logP / float64(h.length) }

// A beam is the search for one sentence.
type beam struct {
	live []hypothesis // as many as the width, or none once it is over
	best *hypothesis  // of those that have ended
}

func newBeam(width int) beam {
	live := slices.Repeat([]hypothesis{{word: startID, logP: math.Inf(-1)}}, width)
	live[0].logP = 0
	return beam{live: live}
}

// advance keeps the likeliest candidates. The search is over when the likeliest of
// all has ended, or after the last step.
func (b *beam) advance(candidates []hypothesis, last bool) {
	width := len(b.live)
	b.live = make([]hypothesis, 0, width)
	for rank := 0; rank < len(candidates) && len(b.live) < width; rank++ {
		// Few are taken, so selecting them is quicker than sorting all.
		for i := rank + 1; i < len(candidates); i++ {
			if candidates[i].logP > candidates[rank].logP {
				candidates[i], candidates[rank] = candidates[rank], candidates[i]
			}
		}
		if candidates[rank].word != endID && !last {
			b.live = append(b.live, candidates[rank])
			continue
		}
		if ended := candidates[rank]; b.best == nil || ended.score() > b.best.score() {
			b.best = &ended
		}
		if rank == 0 {
			break
		}
	}
	// A model that is sure of itself may offer too few candidates.
	for len(b.live) > 0 && len(b.live) < width {
		filler := b.live[0]
		filler.logP = math.Inf(-1)
		b.live = append(b.live, filler)
	}
}
