package classifier

import (
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A query asks whether a sentence states each of some tuples.
type query struct {
	sentence corpus.Sentence
	// yes and no are the tuples, by their right answers. In scoring, they are those
	// that should and should not be stated.
	yes, no corpus.Record
}

// A sampler makes queries with known answers from pairs (x, y).
type sampler struct {
	rng    *rand.Rand
	tuples []*corpus.Tuple // of all training records, so common ones are drawn often
	byType map[string][]*corpus.Tuple
}

func newSampler(train []corpus.Instance, seed uint64) *sampler {
	e := &sampler{rng: rand.New(rand.NewPCG(seed, 0)), byType: map[string][]*corpus.Tuple{}}
	for _, in := range train {
		for i, t := range in.Record {
			e.tuples, e.byType[t.Type] = append(e.tuples, &in.Record[i]), append(e.byType[t.Type], &in.Record[i])
		}
	}
	return e
}

// draw returns a tuple that passes a test, unless some tries find none.
func (e *sampler) draw(from []*corpus.Tuple, accept func(corpus.Tuple) bool) (corpus.Tuple, bool) {
	const tries = 30
	for i := 0; i < tries && len(from) > 0; i++ {
		if t := *from[e.rng.IntN(len(from))]; accept(t) {
			return t, true
		}
	}
	return corpus.Tuple{}, false
}

// A pair is a record and a sentence that states it.
type pair struct {
	record   corpus.Record
	sentence corpus.Sentence
}

func (p pair) hasType(t corpus.Tuple) bool {
	return slices.ContainsFunc(p.record, func(u corpus.Tuple) bool { return u.Type == t.Type })
}

// slots lists the tuples whose values stand in the sentence, and belong to no other tuple.
func (p pair) slots() (slots []int) {
	for i, t := range p.record {
		same := func(u corpus.Tuple) bool { return u.Value == t.Value }
		if slices.Contains(p.sentence, t.Value) && !slices.ContainsFunc(p.record[:i], same) && !slices.ContainsFunc(p.record[i+1:], same) {
			slots = append(slots, i)
		}
	}
	return slots
}

// exchange returns s with each a turned into b, and each b into a.
func exchange(s corpus.Sentence, a, b string) corpus.Sentence {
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

// vary redraws half of the values that stand in the sentence. Otherwise the judge
// could recall a restaurant's facts from its name instead of reading them.
func (e *sampler) vary(p pair) pair {
	p.record = slices.Clone(p.record)
	for _, i := range p.slots() {
		fresh := func(t corpus.Tuple) bool {
			return !slices.Contains(p.sentence, t.Value) && !hasValue(p.record, t.Value)
		}
		if t, ok := e.draw(e.byType[p.record[i].Type], fresh); ok && e.rng.IntN(2) == 0 {
			p.sentence, p.record[i] = exchange(p.sentence, p.record[i].Value, t.Value), t
		}
	}
	return p
}

func hasValue(record corpus.Record, value string) bool {
	return slices.ContainsFunc(record, func(t corpus.Tuple) bool { return t.Value == value })
}

// unstated draws another value of one of the record's types or, as often, a tuple of
// a type that the record lacks.
func (e *sampler) unstated(p pair) (corpus.Tuple, bool) {
	if e.rng.IntN(2) == 0 {
		if t, ok := e.draw(e.tuples, func(t corpus.Tuple) bool { return !p.hasType(t) }); ok {
			return t, true
		}
	}
	return e.draw(e.tuples, func(t corpus.Tuple) bool {
		return p.hasType(t) && !slices.ContainsFunc(p.record, func(u corpus.Tuple) bool { return u.Type == t.Type && u.Value == t.Value })
	})
}

// misplace puts a guest value in the slot of a host of another type, as in "a £20-25
// customer rating". The new sentence states neither.
func (e *sampler) misplace(p pair) (s corpus.Sentence, guest, host corpus.Tuple, ok bool) {
	slots := p.slots()
	if len(slots) == 0 {
		return nil, guest, host, false
	}
	host, guest, ok = p.record[slots[e.rng.IntN(len(slots))]], p.record[slots[e.rng.IntN(len(slots))]], true
	if guest.Type == host.Type || e.rng.IntN(4) > 0 { // mostly from outside the record, else by a swap
		guest, ok = e.draw(e.tuples, func(t corpus.Tuple) bool { return !p.hasType(t) && !slices.Contains(p.sentence, t.Value) })
	}
	return exchange(p.sentence, host.Value, guest.Value), guest, host, ok
}

// example returns the training query on one pair.
func (e *sampler) example(p pair) query {
	p = e.vary(p)
	q := query{sentence: p.sentence, yes: p.record}
	if s, guest, host, ok := e.misplace(p); ok && e.rng.IntN(3) == 0 {
		q.sentence, q.no = s, corpus.Record{guest, host}
		q.yes = slices.DeleteFunc(slices.Clone(p.record), func(t corpus.Tuple) bool { return t == guest || t == host })
	}
	for range p.record {
		if t, ok := e.unstated(p); ok && !slices.Contains(q.no, t) {
			q.no = append(q.no, t)
		}
	}
	return q
}
