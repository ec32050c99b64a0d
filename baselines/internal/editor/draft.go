package editor

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

const none = -1

// A request is a record and a reference, made ready for the search.
type request struct {
	facts []fact
	parts []part
}

// A fact is a slot with the habits that bind it.
type fact struct {
	spelling
	typ     string
	name    int  // the fact that names its entity, or none
	cued    bool // needs a cue beside it
	follows bool // would be taken to be about whoever was named last
	leads   bool // is a name that some facts would be taken to be about
}

func (m *model) facts(x corpus.Record) (facts []fact) {
	slots := m.lexicon.slots(x)
	for _, s := range slots {
		f := fact{spelling: spelling{word: s.Value, token: m.writer.slot(s)}, typ: s.Type, name: nameOf(slots, s), cued: m.habits.cued[s.anonymous().token()]}
		f.follows = m.habits.follows[s.Type] && hasRival(slots, f.name)
		facts = append(facts, f)
	}
	for i, f := range facts {
		facts[i].leads = slices.ContainsFunc(facts, func(o fact) bool { return o.follows && facts[o.name].typ == f.typ })
	}
	return facts
}

// A move adds one word to a draft, or ends it.
type move struct {
	from *draft
	*spelling
	fact  int // that it states, or none
	part  int // of the reference that it stands for, or none
	score float64
}

// A draft is the start of a sentence.
type draft struct {
	move
	row          int // among the writer's rows
	placed, kept set // of facts, and of parts
	unplaced     int
	last, run    int // the latest part that it kept, and how many it has just kept in a row
	subject      int // the latest fact that leads, or none
	debt         debt
}

// A debt is what the words since the latest value have left open.
type debt struct {
	left  string // that value's type
	since int    // words
	owed  bool   // it has yet to get its cue
	wants string // the type that a cue has promised for the next value
}

func (t *request) blank() *draft {
	return &draft{move: move{spelling: &spelling{}}, unplaced: len(t.facts), last: none, run: 1, subject: none}
}

func (t *request) after(m move) *draft {
	d := *m.from
	d.move, d.unplaced, d.run = m, m.leaves(), 0
	d.debt, _ = t.settle(m)
	if m.fact != none {
		if d.placed = d.placed.with(m.fact); t.facts[m.fact].leads {
			d.subject = m.fact
		}
	}
	if m.part != none {
		d.kept, d.last, d.run = d.kept.with(m.part), m.part, m.from.runTo(m.part)
	}
	return &d
}

// leaves returns how many facts are unplaced after the move.
func (m *move) leaves() int {
	if m.fact != none && !m.from.placed.has(m.fact) {
		return m.from.unplaced - 1
	}
	return m.from.unplaced
}

func (d *draft) runTo(part int) int {
	if part == d.last+1 {
		return d.run + 1
	}
	return 1
}

// settle returns the debt after a move, and whether the move keeps cues with their values.
func (t *request) settle(m move) (_ debt, kept bool) {
	const reach = 4 // the most words that a cue may lie after its value
	d := m.from.debt
	d.since++
	switch {
	case m.token.id == boundary:
		return d, !d.owed && d.wants == ""
	case m.fact != none:
		f := &t.facts[m.fact]
		return debt{left: f.typ, owed: f.cued && d.wants != f.typ}, !d.owed && (d.wants == "" || d.wants == f.typ)
	case m.cue == "":
		return d, true
	case m.cue == d.left && d.since <= reach:
		d.owed = false
		return d, true
	}
	for i := range t.facts {
		if t.facts[i].typ == m.cue && !m.from.placed.has(i) {
			kept, d.wants = d.wants == "" || d.wants == m.cue, m.cue
			return d, kept
		}
	}
	return d, false
}

// strays reports whether stating fact i next would give some fact to the wrong entity.
func (t *request) strays(d *draft, i int) bool {
	if f := &t.facts[i]; !f.leads || d.subject == i {
		return f.follows && d.subject != f.name
	}
	for j := range t.facts {
		if f := &t.facts[j]; f.follows && f.name == d.subject && !d.placed.has(j) {
			return true
		}
	}
	return false
}

func (d *draft) sentence() (s corpus.Sentence) {
	for next := (*draft)(nil); d.from != nil; d, next = d.from, d {
		word := d.word
		switch {
		case next == nil || d.fact != none:
		case next.fact != none && strings.HasPrefix(fold(next.word), fold(word)+"_"): // "the The_Mill"
			continue
		case isArticle(word) && (next.fact != none || next.run < 2):
			word = article(word, next.word)
		}
		s = append(s, word)
	}
	slices.Reverse(s)
	return s
}
