package classifier

import (
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/probe"
)

// A query asks whether a sentence states each of some tuples.
type query struct {
	sentence corpus.Sentence
	// yes and no are the tuples, by their right answers. In scoring, they are those
	// that should and should not be stated.
	yes, no corpus.Record
	// owners lists the entities whose tuples count only if they are said of them.
	owners []string
	// old says that no holds tuples of x′, which count whoever has them.
	old bool
}

// owners returns the named entities of a record, if it has several to confuse.
func owners(x corpus.Record) (names []string) {
	for _, t := range x {
		if t.Value == t.Entity && !slices.Contains(names, t.Entity) {
			names = append(names, t.Entity)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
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

// vary redraws half of the values that stand in the sentence. Otherwise the judge
// could recall a restaurant's facts from its name instead of reading them.
func (e *sampler) vary(p pair) pair {
	p.record = slices.Clone(p.record)
	for _, i := range p.slots() {
		fresh := func(t corpus.Tuple) bool {
			return !slices.Contains(p.sentence, t.Value) && !hasValue(p.record, t.Value)
		}
		if t, ok := e.draw(e.byType[p.record[i].Type], fresh); ok && e.rng.IntN(2) == 0 {
			old := p.record[i].Value
			p.sentence, p.record[i].Value = probe.Exchange(p.sentence, old, t.Value), t.Value
			for j := range p.record {
				if p.record[j].Entity == old {
					p.record[j].Entity = t.Value
				}
			}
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
	return probe.Exchange(p.sentence, host.Value, guest.Value), guest, host, ok
}

// example returns the training query on one pair.
func (e *sampler) example(p pair, damage *probe.Maker) query {
	p = e.vary(p)
	q := query{sentence: p.sentence, yes: p.record}
	if s, no, unsure := e.damaged(p, damage); s != nil {
		q.sentence, q.no = s, no
		q.yes = slices.DeleteFunc(slices.Clone(p.record), func(t corpus.Tuple) bool { return slices.Contains(no, t) || slices.Contains(unsure, t) })
	}
	if slices.ContainsFunc(q.no, func(t corpus.Tuple) bool { return t.Value != t.Entity }) || e.rng.IntN(4) > 0 {
		q.owners = owners(p.record)
	}
	for _, stated := range p.record {
		t, ok := e.unstated(p)
		if t.Entity = stated.Entity; ok && !slices.Contains(q.no, t) {
			q.no = append(q.no, t)
		}
	}
	return q
}

// damaged returns, for two calls in five, a sentence that does not state some tuples, and may or may not state others.
func (e *sampler) damaged(p pair, damage *probe.Maker) (s corpus.Sentence, no, unsure corpus.Record) {
	const reach = 8 // tokens from a verb
	switch draw := e.rng.IntN(100); {
	case draw < 2:
		return damage.List(p.record, p.sentence), slices.Clone(p.record), nil
	case draw < 9:
		negation := damage.Negate(p.record, p.sentence)
		for _, t := range p.record {
			switch at := slices.Index(negation.Sentence, t.Value); {
			// People's own denials seldom reach far, as in "is not for children and near the river".
			case at < 0 && !negation.Whole, at >= 0 && negation.Denied[at] && (t.Value == t.Entity || !slices.Contains(negation.Denied[max(at-reach, 0):at], false)):
				unsure = append(unsure, t)
			case at < 0, negation.Denied[at]:
				no = append(no, t)
			}
		}
		return negation.Sentence, no, unsure
	case draw < 14:
		s, no = damage.Swap(p.record, p.sentence)
	case draw < 42:
		if misplaced, guest, host, ok := e.misplace(p); ok {
			return misplaced, corpus.Record{guest, host}, nil
		}
	}
	return s, no, nil
}
