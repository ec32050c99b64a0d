// Package probe damages human sentences in known ways. A score that does not fall is
// blind to that damage.
package probe

import (
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// probes lists the kinds of damage, those to content before those to fluency.
var probes = []struct {
	name string
	// damage returns nil where the pair gives it nothing to work on.
	damage func(m *Maker, x corpus.Record, y corpus.Sentence) corpus.Sentence
}{
	{"value list", (*Maker).List},
	{"negation", func(m *Maker, x corpus.Record, y corpus.Sentence) corpus.Sentence { return m.Negate(x, y).Sentence }},
	{"invented fact", (*Maker).invent},
	{"swapped owner", func(m *Maker, x corpus.Record, y corpus.Sentence) corpus.Sentence {
		s, _ := m.Swap(x, y)
		return s
	}},
	{"reversed result", (*Maker).reverse},
	{"broken join", (*Maker).breakJoin},
	{"cut-off", (*Maker).cutOff},
	{"repetition", (*Maker).repeat},
}

// A Maker damages sentences like those that it was made from.
type Maker struct {
	task    corpus.Task
	wording Wording
	grammar
	rng *rand.Rand
}

func pick[T any](m *Maker, from []T) T { return from[m.rng.IntN(len(from))] }

// words draws one of some phrases.
func (m *Maker) words(phrases []string) corpus.Sentence { return corpus.Fields(pick(m, phrases)) }

// where lists the places of the tokens that pass a test.
func where(y corpus.Sentence, test func(i int) bool) (places []int) {
	for i := range y {
		if test(i) {
			places = append(places, i)
		}
	}
	return places
}

func isStop(token string) bool { return token == "." || token == "!" || token == "?" }

// body parts a sentence from its last mark, if it has one.
func body(y corpus.Sentence) (words, stop corpus.Sentence) {
	if n := len(y) - 1; n > 0 && isStop(y[n]) {
		return y[:n], y[n:]
	}
	return y, nil
}

// List writes the record's values, and nothing else.
func (m *Maker) List(x corpus.Record, y corpus.Sentence) (s corpus.Sentence) {
	values, between := x.Literal().Values(), m.words(m.wording.separators)
	if len(values) < 2 {
		return nil
	}
	if m.rng.IntN(2) == 0 {
		m.rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	}
	for _, value := range values[:len(values)-1] {
		s = append(append(s, value), between...)
	}
	_, stop := body(y)
	return append(append(s, values[len(values)-1]), stop[:m.rng.IntN(len(stop)+1)]...)
}

// Swap exchanges the names of two entities that have different facts. In a record about one thing,
// it exchanges that thing's name and another name. It also returns the tuples that are then misstated.
func (m *Maker) Swap(x corpus.Record, y corpus.Sentence) (s corpus.Sentence, misstated corpus.Record) {
	for _, i := range m.rng.Perm(len(x) * len(x)) {
		a, b := x[i/len(x)], x[i%len(x)]
		at, other := slices.Index(y, a.Value), slices.Index(y, b.Value)
		if a.Value != a.Entity || min(at, other) < 0 || max(at-other, other-at) < 2 { // Neighbours are parts of one name.
			continue
		}
		switch {
		case b.Value == b.Entity && (corpus.IsShortFor(a.Value, b.Value) || corpus.IsShortFor(b.Value, a.Value) || isList(x, y[min(at, other):max(at, other)])):
		case b.Value == b.Entity && a.Type == b.Type:
			misstated = slices.DeleteFunc(slices.Clone(x), func(t corpus.Tuple) bool {
				moved := corpus.Tuple{Type: t.Type, Value: t.Value, Entity: Exchange(corpus.Sentence{t.Entity}, a.Value, b.Value)[0]}
				return t.Value == t.Entity || slices.Contains(x, moved)
			})
		case b.Entity == a.Entity && isName(b.Value):
			misstated = corpus.Record{a, b}
		}
		if len(misstated) > 0 {
			return Exchange(y, a.Value, b.Value), misstated
		}
	}
	return nil, nil
}

// isList reports whether some tokens only list entities, whose order seldom matters.
func isList(x corpus.Record, tokens corpus.Sentence) bool {
	return !slices.ContainsFunc(tokens, func(token string) bool { return token != "," && token != "and" && !isEntity(x, token) })
}

func isEntity(x corpus.Record, token string) bool {
	return slices.ContainsFunc(x, func(t corpus.Tuple) bool { return t.Entity == token })
}

// Exchange returns s with each a turned into b, and each b into a.
func Exchange(s corpus.Sentence, a, b string) corpus.Sentence {
	s = slices.Clone(s)
	for i, token := range s {
		switch token {
		case a:
			s[i] = b
		case b:
			s[i] = a
		}
	}
	return s
}

func (m *Maker) invent(_ corpus.Record, y corpus.Sentence) corpus.Sentence {
	words, stop := body(y)
	invention := m.words(inventions)
	if isStop(invention[0]) && stop != nil {
		return slices.Concat(y, invention[1:], invention[:1])
	}
	return slices.Concat(words, invention, stop)
}

// reverse turns round a result between two of the record's entities, or a word that is a value or a type in it.
func (m *Maker) reverse(x corpus.Record, y corpus.Sentence) corpus.Sentence {
	isNamed := func(token string) bool { return isEntity(x, token) }
	opposite := func(i int) []string {
		switch {
		case len(x) == 0, slices.ContainsFunc(x, func(t corpus.Tuple) bool { return t.Value == y[i] || t.Type == y[i] }):
			return slices.Concat(qualities[y[i]], results[y[i]])
		case slices.ContainsFunc(y[:i], isNamed) && slices.ContainsFunc(y[i:], isNamed):
			return results[y[i]]
		}
		return nil
	}
	places := where(y, func(i int) bool { return opposite(i) != nil })
	if places == nil {
		return nil
	}
	i := pick(m, places)
	return slices.Concat(y[:i], m.words(opposite(i)), y[i+1:])
}

// breakJoin goes from a word that leads into a phrase straight on to a later clause.
func (m *Maker) breakJoin(_ corpus.Record, y corpus.Sentence) corpus.Sentence {
	resumes := where(y, func(i int) bool { return slices.Contains(links, y[i]) })
	places := where(y, func(i int) bool {
		return resumes != nil && i+1 < resumes[len(resumes)-1] && slices.Contains(leads, y[i])
	})
	if places == nil {
		return nil
	}
	i := pick(m, places) + 1
	next, _ := slices.BinarySearch(resumes, i+1)
	return slices.Concat(y[:i], y[resumes[next]:])
}

// cutOff stops at a word that leads into a phrase, but keeps the full stop.
func (m *Maker) cutOff(_ corpus.Record, y corpus.Sentence) corpus.Sentence {
	words, stop := body(y)
	places := where(words, func(i int) bool { return len(words)/2 <= i && i+1 < len(words) && slices.Contains(leads, y[i]) })
	if places == nil {
		return nil
	}
	return slices.Concat(y[:pick(m, places)+1], stop)
}

// repeat says the last phrase again.
func (m *Maker) repeat(_ corpus.Record, y corpus.Sentence) corpus.Sentence {
	words, stop := body(y)
	places := where(words, func(i int) bool {
		return i+2 < len(words) && slices.Contains(leads, y[i]) && !slices.ContainsFunc(words[i:], isStop)
	})
	if places == nil {
		return nil
	}
	return slices.Concat(words, m.words([]string{"and", ",", ", and"}), words[places[len(places)-1]:], stop)
}
