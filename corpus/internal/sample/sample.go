// Package sample invents records and sentences in the token conventions of the
// real datasets. All its names and facts are fictional.
package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A writer builds one pair from templates.
type writer struct {
	*rand.Rand
	corpus.Instance
}

func fact(typ, value, entity string) corpus.Tuple {
	return corpus.Tuple{Type: typ, Value: value, Entity: entity}
}

// say appends one expansion of a template, in which {a|b c|} is a choice, choices
// nest, and each % takes the next of the values.
func (w *writer) say(template string, values ...string) {
	for token := range strings.FieldsSeq(w.expand(template)) {
		if token == "%" {
			token, values = values[0], values[1:]
		}
		w.Sentence = append(w.Sentence, token)
	}
}

// state is say for facts, which it also adds to the record.
func (w *writer) state(template string, facts ...corpus.Tuple) {
	w.say(template, corpus.Record(facts).Values()...)
	w.Record = append(w.Record, facts...)
}

// expand settles the choices of a template, innermost first.
func (w *writer) expand(template string) string {
	for {
		end := strings.IndexByte(template, '}')
		if end < 0 {
			return template
		}
		start := strings.LastIndexByte(template[:end], '{')
		template = template[:start] + pick(w, strings.Split(template[start+1:end], "|")) + template[end+1:]
	}
}

// list calls item n times, with commas and a conjunction between.
func (w *writer) list(n int, conjunction string, item func(i int)) {
	for i := range n {
		switch {
		case i > 0 && i == n-1:
			w.say(conjunction)
		case i > 0:
			w.say(",")
		}
		item(i)
	}
}

func (w *writer) between(low, high int) int { return low + w.IntN(high-low+1) }

func (w *writer) chance(percent int) bool { return w.IntN(100) < percent }

func pick[T any](w *writer, from []T) T { return from[w.IntN(len(from))] }

func shuffled[T any](w *writer, items []T) []T {
	items = slices.Clone(items)
	w.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
