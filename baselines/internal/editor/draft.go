package editor

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A request is a record, made ready for the search.
type request struct {
	facts  []fact
	bySlot map[int][]int // the facts that have each
	// traits are the record's. signs has the wording that states some of them, and implied those that any does.
	traits     []trait
	signs      map[pair]mask
	implied    mask
	groundless map[pair]bool
	lexicon    *lexicon
	cued       map[int]bool
}

func (m *model) newRequest(x corpus.Record) request {
	r := request{facts: factsOf(x), bySlot: map[int][]int{}, traits: traitsOf(x), signs: map[pair]mask{}, groundless: map[pair]bool{}, lexicon: m.lexicon, cued: m.Cued}
	for i, f := range r.facts {
		w := m.slot(f)
		if r.bySlot[w.Slot] = append(r.bySlot[w.Slot], i); w.ID == w.Slot { // Training has no wording for so low a rank.
			r.facts[i].rank = 0
		}
	}
	for _, c := range m.Claims {
		if i := slices.Index(r.traits, c.Grounds[0]); c.States && i != none {
			r.signs[c.Pair] |= bit(i)
			r.implied |= bit(i)
		} else if c.States || !anyOf(c.Grounds, r.traits) {
			r.groundless[c.Pair] = true
		}
	}
	return r
}

// A mask has a bit for each of some of a record's facts or traits. In a long record several share one.
type mask uint64

func bit(i int) mask      { return 1 << (i % 64) }
func (m mask) count() int { return bits.OnesCount64(uint64(m)) }

// signed returns the implied values that a template states.
func (r *request) signed(t template) (m mask) {
	for at := 0; at < len(t) && r.implied != 0; at++ {
		pairs := t.pairsAt(at)
		m |= r.signs[pairs[0]] | r.signs[pairs[1]]
	}
	return m
}

// fitting returns the facts that could fill a token. A name that has no rank may stand anywhere.
func (r *request) fitting(w token) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, i := range r.bySlot[w.Slot] {
			if f := &r.facts[i]; f.Type == w.Type && (f.rank == 0 || f.rank == w.Rank) && !yield(i) {
				return
			}
		}
	}
}

// A draft is a whole sentence, whose slots may or may not be those of the record.
type draft struct {
	template
	// states has the fact that each token states, or none, and placed tells the facts that some token does.
	states []int
	placed []bool
	mustGo []bool
	// A flaw is a token that has to go, or something of the record that is missing.
	flaws, missing int
	// doubt sums the squares of that of its edits, and cost adds its distance from the reference. proof is what proofreading adds.
	doubt, cost, proof float64
}

// read finds which fact a reader would take each slot for.
func (r *request) read(t template) *draft {
	d := &draft{template: t, states: slices.Repeat([]int{none}, len(t)), placed: make([]bool, len(r.facts)), mustGo: make([]bool, len(t))}
	d.missing = len(r.facts) + (r.implied &^ r.signed(t)).count()
	var names, others []int
	for at, w := range t {
		if w.isSlot() && r.lexicon.names(w.Type) {
			names = append(names, at)
		} else if w.isSlot() {
			others = append(others, at)
		}
	}
	owners := make([]int, len(others))
	for k, at := range others {
		owners[k] = t.ownerOf(at, r.lexicon.kinds[t[at].Type], names)
	}
	for k, at := range names {
		d.state(at, r.nameAt(d, at, names[:k], others, owners))
	}
	for k, at := range others {
		for i := range r.fitting(t[at]) {
			if name := r.facts[i].name; !d.placed[i] && (name == none || owners[k] != none && d.states[owners[k]] == name) {
				d.state(at, i)
				break
			}
		}
	}
	for at, w := range t {
		pairs := t.pairsAt(at)
		lacksCue := w.Text == "" && r.cued[w.Slot] && !t.hasCue(at) // An author may have words that training lacks.
		d.mustGo[at] = w.isSlot() && (d.states[at] == none || lacksCue) || t.isStale(at) || r.groundless[pairs[0]] || r.groundless[pairs[1]]
		if d.mustGo[at] {
			d.flaws++
		}
	}
	d.flaws += d.missing
	return d
}

func (d *draft) resembles(other *draft) bool {
	return slices.EqualFunc(d.template, other.template, func(x, y token) bool { return x.ID == y.ID })
}

func (d *draft) state(at, i int) {
	if d.states[at] = i; i != none && !d.placed[i] {
		d.placed[i], d.missing = true, d.missing-1
	}
}

// nameAt prefers the entity that has most of the facts which the sentence gives to the name. A name that the author repeats is the same again.
func (r *request) nameAt(d *draft, at int, earlier, others, owners []int) int {
	w := d.template[at]
	if k := slices.IndexFunc(earlier, func(place int) bool { return d.template[place] == w }); k != none && w.Text != "" {
		return d.states[earlier[k]]
	}
	var votes []int
	for k, place := range others {
		if owners[k] == at {
			for j := range r.fitting(d.template[place]) {
				votes = append(votes, r.facts[j].name)
			}
		}
	}
	best, most := none, -1
	for i := range r.fitting(w) {
		n := 0
		for _, name := range votes {
			if name == i {
				n++
			}
		}
		if !d.placed[i] && n > most {
			best, most = i, n
		}
	}
	return best
}

// ownerOf returns the place of the name of some kind that a slot is about, going by its depth as far as there are names.
func (t template) ownerOf(at int, kind string, names []int) int {
	owner, next, depth := none, none, t[at].Depth
	for _, place := range slices.Backward(names) {
		switch {
		case t[place].Type != kind:
		case place > at:
			next = place
		case owner == none || depth >= 0:
			owner, depth = place, depth-1
		}
	}
	if next != none && (owner == none || t[at].Depth == ahead) {
		return next
	}
	return owner
}
