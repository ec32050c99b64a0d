package rule

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/assign"
)

// A template is the mapping between x′ and y′: the facts that y′ states through a
// token that can be swapped, and the places of those tokens.
type template struct {
	slots  corpus.Record
	places [][]int // for each slot, indices into y′
}

func (t *template) add(slot corpus.Tuple, at int) {
	t.slots, t.places = append(t.slots, slot), append(t.places, []int{at})
}

// slotAt returns the slot that holds a place, or -1.
func (t *template) slotAt(at int) int {
	return slices.IndexFunc(t.places, func(places []int) bool { return slices.Contains(places, at) })
}

func (c *cues) template(in corpus.Input) template {
	x, y := in.ReferenceRecord, in.Reference
	var t template
	places, _ := assign.Best(len(x), len(y), func(i, at int) int { return c.fit(x[i], y, at) })
	for i, at := range places {
		if at != assign.None {
			t.add(x[i], at)
		}
	}
	for at, token := range y {
		switch {
		case t.slotAt(at) >= 0:
		case corpus.IsNumber(token):
			c.addUnrecorded(&t, y, at)
		default:
			// A name that comes again must change each time.
			if slot := slices.IndexFunc(t.slots, func(s corpus.Tuple) bool { return s.Value == token }); slot >= 0 {
				t.places[slot] = append(t.places[slot], at)
			}
		}
	}
	return t
}

// fit weighs a token as the place of a tuple. The value decides, and the cues tell
// equal values apart, as in "7 rebounds and 7 assists". Failing the value, another
// of the type will do if the cues agree, as when a price of £10 is called "cheap".
func (c *cues) fit(t corpus.Tuple, y corpus.Sentence, at int) int {
	const unit, sameValue = 100, 1_000_000
	switch {
	case y[at] == t.Value:
		return sameValue + int(unit*c.evidence(y, at, t.Type))
	case c.byValue[y[at]].byType[t.Type] > 0:
		return int(unit * c.evidence(y, at, t.Type))
	}
	return 0
}

// addUnrecorded makes a slot of a number that x′ omits, if the cues give it a type.
// It belongs to the entity of the last slot before it.
func (c *cues) addUnrecorded(t *template, y corpus.Sentence, at int) {
	typ := c.guess(y, at)
	if typ == noType {
		return
	}
	for before := at - 1; before >= 0; before-- {
		if slot := t.slotAt(before); slot >= 0 {
			t.add(corpus.Tuple{Type: typ, Value: y[at], Entity: t.slots[slot].Entity}, at)
			return
		}
	}
}
