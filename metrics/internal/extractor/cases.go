package extractor

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/probe"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/nn"
)

// none labels a number that says nothing of the entity. Other labels are the ids of types.
const none = nn.Unknown

// noneWeight discounts that label, since records leave out facts that their sentences state.
const noneWeight = 0.4

// Where a token stands with the entity in question.
const (
	beforeSubject = iota
	atSubject
	afterSubject
	subjectIDs
)

// orderIDs counts the ways in which a number compares with those two tokens before
// and after it. That is how "won 98 - 102" tells whose score is whose.
const orderIDs = 16

// A reading is a sentence as the network sees it. Names are reduced to their kinds
// and numbers to their lengths, so a fact is found by its wording, never from memory.
type reading struct {
	mentions []mention
	numbers  []int // places
	words    []string
	order    []int
}

func (x *extractor) read(s corpus.Sentence, records ...corpus.Record) reading {
	r := reading{order: make([]int, len(s))}
	r.mentions, r.words = x.entities.mentions(s, records...)
	for place, token := range s {
		if !x.isNumber(token) {
			r.words[place] = strings.ToLower(r.words[place])
			continue
		}
		r.numbers, r.words[place] = append(r.numbers, place), shape(token)
		for _, other := range [...]int{place - 2, place + 2} {
			r.order[place] *= 4
			if 0 <= other && other < len(s) && x.isNumber(s[other]) {
				r.order[place] += 2 + compareNumbers(token, s[other])
			}
		}
	}
	return r
}

// ask returns the case of what the numbers say about one entity.
func (x *extractor) ask(r reading, subject mention) judge.Case {
	words, stand := make([]int, len(r.words)), make([]int, len(r.words))
	for place, word := range r.words {
		words[place] = x.words.ID(word)
		if slices.Contains(subject.places, place) {
			stand[place] = atSubject
		} else if place > subject.places[0] {
			stand[place] = afterSubject
		}
	}
	c := judge.Case{Tokens: [][]int{words, stand, r.order}}
	for i := range r.numbers {
		c.Questions = append(c.Questions, judge.Question{Places: r.numbers[i : i+1]})
	}
	return c
}

// examples labels a training sentence from its record. Records follow their sentences'
// order, so a number that stands as often as it has tuples takes them in turn. A
// number with more or fewer places than tuples is ambiguous, and is left out.
func (x *extractor) examples(in corpus.Instance) (cases []judge.Case) {
	r := x.read(in.Sentence, in.Record)
	for _, subject := range r.mentions {
		c := x.ask(r, subject)
		c.Questions = nil
		for _, place := range r.numbers {
			value := in.Sentence[place]
			var types []string
			for _, t := range in.Record {
				if t.Value == value && x.entities.same(t.Entity, subject.name) && !slices.Contains(types, t.Type) {
					types = append(types, t.Type)
				}
			}
			q := judge.Question{Places: []int{place}, Label: none, Weight: noneWeight}
			if len(types) > 0 {
				places := in.Sentence.Places(value)
				if len(types) != len(places) {
					continue
				}
				q.Label, q.Weight = x.types.ID(types[slices.Index(places, place)]), 1
			}
			c.Questions = append(c.Questions, q)
		}
		if len(c.Questions) > 0 {
			cases = append(cases, c)
		}
	}
	return cases
}

// lessons returns the examples of a pair and, now and then, those of a damaged copy, whose numbers
// state nothing. Otherwise a list of values or a denial would get full credit.
func (x *extractor) lessons(in corpus.Instance, damage *probe.Maker, rng *rand.Rand) []judge.Case {
	cases, damaged := x.examples(in), in
	switch rng.IntN(16) {
	case 0:
		damaged.Sentence = damage.List(in.Record, in.Sentence)
		return append(cases, unstated(x.examples(damaged), func(int) bool { return true })...)
	case 1, 2:
		negation := damage.Negate(in.Record, in.Sentence)
		damaged.Sentence = negation.Sentence
		return append(cases, unstated(x.examples(damaged), func(place int) bool { return negation.Denied[place] })...)
	}
	return cases
}

// unstated takes the labels off some numbers.
func unstated(cases []judge.Case, isUnstated func(place int) bool) []judge.Case {
	for _, c := range cases {
		for i, q := range c.Questions {
			if isUnstated(q.Places[0]) {
				c.Questions[i].Label = none
			}
		}
	}
	return cases
}
