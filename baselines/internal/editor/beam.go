package editor

import (
	"cmp"
	"math"
	"slices"
)

// Drafts of one length differ in the facts that they have yet to place, so the beam
// ranks them by promise, which is the score with these corrections.
const (
	unplacedCost = 5
	crowdCost    = 0.7 // for each better move that leaves as many facts
	leadBonus    = 60  // keeps alive the best draft that has placed a costly fact
	// margin, in units of the style setting, is how far a draft may trail the best
	// sentence and still be thought able to pass it.
	margin = 2
)

// A beam is the search for one sentence.
type beam struct {
	request
	style float64
	width int
	asked []int // the id of each column
	steps int   // that are left, which are always enough to place every fact and end

	live  []*draft
	moves [][]move // of this step, by how many facts they leave, and best first
	best  move     // of those that end the sentence
}

func newBeam(s *settings, t request) *beam {
	const wordsPerFact = 8
	b := &beam{
		request: t, style: s.Style, width: s.Hypotheses, steps: len(t.parts) + wordsPerFact*len(t.facts),
		live: []*draft{t.blank()}, moves: make([][]move, len(t.facts)+1), best: move{score: math.Inf(-1)},
	}
	for i := range t.facts {
		b.ask(&t.facts[i].spelling)
	}
	for _, p := range t.parts {
		for i := range p.spellings {
			b.ask(&p.spellings[i])
		}
	}
	return b
}

// ask gives a spelling its column among the surprises.
func (b *beam) ask(s *spelling) {
	if s.column = slices.Index(b.asked, s.token.id); s.column == none {
		s.column, b.asked = len(b.asked), append(b.asked, s.token.id)
	}
}

// offer takes a move with its own score, and keeps it if it is among the best.
func (b *beam) offer(m move) {
	m.score += m.from.score
	leaves, ends := m.leaves(), m.token.id == boundary
	rivals := b.moves[leaves]
	if !ends && len(rivals) == b.width && m.score <= rivals[b.width-1].score {
		return
	}
	if _, kept := b.settle(m); !kept {
		m.score -= cueCost
	}
	if ends {
		if leaves == 0 && m.score > b.best.score {
			b.best = m
		}
		return
	}
	at := 0
	for ; at < len(rivals) && rivals[at].score >= m.score; at++ {
		if rivals[at].resembles(&m) {
			return
		}
	}
	rivals = slices.Insert(rivals, at, m)
	for i := at + 1; i < len(rivals); i++ {
		if rivals[i].resembles(&m) {
			rivals = slices.Delete(rivals, i, i+1)
			break
		}
	}
	b.moves[leaves] = rivals[:min(len(rivals), b.width)]
}

// resembles reports whether two moves have much the same future, so that only the
// better is worth a place.
func (m *move) resembles(o *move) bool {
	if m.token != o.token || m.fact != o.fact {
		return false
	}
	a, b := m.from, o.from
	return a == b && m.word == o.word || m.part == o.part && a.token == b.token && a.last == b.last && a.placed == b.placed
}

// advance makes the most promising moves. The search is over when no draft is live.
func (b *beam) advance() {
	type ranked struct {
		*move
		promise float64
	}
	var all []ranked
	lead := math.Inf(-1)
	for leaves, moves := range b.moves {
		for rank := 0; rank < len(moves) && moves[rank].score >= b.best.score-margin*b.style; rank++ {
			promise := moves[rank].score - unplacedCost*float64(leaves) - crowdCost*float64(rank)
			if promise > lead {
				lead, promise = promise, promise+leadBonus
			}
			all = append(all, ranked{&moves[rank], promise})
		}
		b.moves[leaves] = moves[:0]
	}
	if b.live, b.steps = b.live[:0], b.steps-1; b.steps == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(b.promise, a.promise) })
	for _, m := range all[:min(len(all), b.width)] {
		b.live = append(b.live, b.after(*m.move))
	}
}
