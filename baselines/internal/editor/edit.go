package editor

import (
	"cmp"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

const (
	// An edit that mends a flaw reaches this far to either side of it, and one that only adds replaces at most this much.
	reach, mostReplaced = 14, 2
	// mostMoved is how many stated facts an edit may take out.
	mostMoved = 2
)

// An option is a phrase that suits the record.
type option struct {
	template
	class        int
	slots, signs mask
	filled       int
	// bar is the log odds that leave no doubt of it, and least the probability that leaves the most allowed.
	bar   float64
	least float32
}

func (r *request) maskOf(w token) mask {
	if facts := r.bySlot[w.Slot]; w.isSlot() && facts != nil {
		return bit(facts[0])
	}
	return 0
}

func (b *beam) optionOf(class int, p phrase) (option, bool) {
	o := option{template: p.Tokens, class: class, bar: b.Caution - p.Allowance}
	for _, w := range p.Tokens {
		if w.isSlot() && b.maskOf(w) == 0 {
			return o, false
		} else if w.isSlot() {
			o.slots, o.filled = o.slots|b.maskOf(w), o.filled+1
		}
	}
	o.signs, o.least = b.signed(p.Tokens), float32(1/(1+math.Exp(b.MaxDoubt-o.bar)))
	return o, o.filled > 0 || o.signs != 0 || len(p.Tokens) <= 1
}

// doubtOf is how far the log odds of a probability fall short of a bar.
func doubtOf(p float32, bar float64) float64 {
	return max(bar+math.Log(float64(1-min(p, 1))/(float64(p)+1e-9)), 0)
}

// A site is the edits to try on one draft: each of some options, in each of some gaps.
type site struct {
	*beam
	draft   *draft
	gaps    []gap
	options []option
	// open has the slots of the facts that the draft lacks, and signed the implied values that it states.
	open, signed mask
}

// siteOf is around the first token that has to go or, if none has, anywhere.
func (b *beam) siteOf(d *draft) site {
	s := site{beam: b, draft: d, options: b.options, signed: b.signed(d.template)}
	for _, facts := range b.bySlot {
		if slices.ContainsFunc(facts, func(i int) bool { return !d.placed[i] }) {
			s.open |= bit(facts[0])
		}
	}
	n, at := len(d.template), slices.Index(d.mustGo, true)
	if at != none {
		for start := max(at-reach, 0); start <= at; start++ {
			for end := at + 1; end <= n && end-start-countOf(d.states[start:end], none) <= mostMoved; end++ {
				if end <= at+reach || end >= n-1 {
					s.gaps = append(s.gaps, gap{start, end})
				}
			}
		}
		return s
	}
	for start := range n + 1 {
		for end := start; end <= min(start+mostReplaced, n); end++ {
			s.gaps = append(s.gaps, gap{start, end})
		}
	}
	s.options = slices.DeleteFunc(slices.Clone(s.options), func(o option) bool { return o.slots&s.open == 0 && o.signs&^s.signed == 0 })
	return s
}

// An edit puts a phrase in a gap. Its cost is a guess.
type edit struct {
	gap
	phrase      template
	doubt, cost float64
}

// edit offers the drafts that the cheapest edits make. For each gap, chances has the likeliest class and then the probability of each option.
func (s site) edit(chances [][]kernel.Choice) {
	d := s.draft
	for _, e := range slices.Concat(s.shortlist(chances)...) {
		if next := s.read(slices.Concat(d.template[:e.start], e.phrase, d.template[e.end:])); next.flaws < d.flaws {
			next.doubt = d.doubt + e.doubt*e.doubt
			s.offer(next)
		}
	}
}

// shortlist has a few edits for each number of flaws that they seem to mend.
func (s site) shortlist(chances [][]kernel.Choice) (byMended [][]edit) {
	d, ids, most := s.draft, s.draft.ids(), 3*s.Hypotheses
	for row, g := range s.gaps {
		old, gain, free := d.template[g.start:g.end], 0, s.open
		for at := g.start; at < g.end; at++ {
			if d.mustGo[at] {
				gain++
			} else if d.states[at] != none {
				gain, free = gain-1, free|s.maskOf(d.template[at])
			}
		}
		for i, c := range chances[row][1:] {
			o := &s.options[i]
			if c.P <= o.least || o.slots&^free != 0 {
				continue
			}
			mended := gain + o.filled + (o.signs &^ s.signed).count()
			if mended <= 0 {
				continue
			}
			byMended = append(byMended, make([][]edit, max(mended+1-len(byMended), 0))...)
			rivals, e := byMended[mended], edit{g, o.template, doubtOf(c.P, o.bar), s.Style * change(old, o.template)}
			if len(rivals) == most && e.cost+e.doubt*e.doubt >= rivals[most-1].cost || brackets(old) != brackets(o.template) {
				continue
			}
			// Each run of three words that training has not shown adds a nat.
			if e.doubt += float64(s.joins.unseen(ids, g, o.template)); e.doubt <= s.MaxDoubt {
				e.cost += e.doubt * e.doubt
				byMended[mended] = keepLeast(rivals, e, most, func(x, y edit) int { return cmp.Compare(x.cost, y.cost) })
			}
		}
	}
	return byMended
}

// brackets counts those that open, less those that close.
func brackets(t template) (open int) {
	for _, w := range t {
		switch w.Text {
		case "(", "[":
			open++
		case ")", "]":
			open--
		}
	}
	return open
}
