package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus"
)

const none = -1

// A fact is a tuple that a sentence can hold word for word.
type fact struct {
	corpus.Tuple
	name int // the fact that names its entity, or none
	// rank is a name's among its rivals, since wording goes by who won or led. It is 0 if they cannot be compared.
	rank int
	// depth tells whose the fact is, in some sentence: that of the latest name of its kind, at 0, or of one before that.
	depth int
}

// The depths go from that of the next name to come.
const ahead, deepest = -1, 2

// label is what the tagger calls the fact.
func (f fact) label() string { return fmt.Sprint(f.Type, " ", f.rank, " ", f.depth) }

// factsOf returns a record's literal tuples, each once. Rivals are ranked by the largest of the numbers that they can be compared on.
func factsOf(x corpus.Record) (facts []fact) {
	x = x.Literal()
	for i, t := range x {
		if !slices.Contains(x[:i], t) {
			facts = append(facts, fact{Tuple: t})
		}
	}
	for i, f := range facts {
		facts[i].name = slices.IndexFunc(facts, func(o fact) bool { return isName(o.Tuple) && o.Entity == f.Entity })
	}
	compared := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		return f.name == none || isName(f.Tuple) || !corpus.IsNumber(f.Value) ||
			!slices.ContainsFunc(facts, func(o fact) bool { return o.Type == f.Type && o.Entity != f.Entity })
	})
	number := func(f fact) float64 {
		n, _ := strconv.ParseFloat(f.Value, 64) // A number always parses, if only to infinity.
		return n
	}
	slices.SortStableFunc(compared, func(a, b fact) int { return cmp.Compare(number(b), number(a)) })
	ranked := map[string]int{}
	for _, f := range compared {
		if name := &facts[f.name]; name.rank == 0 {
			ranked[name.Type]++
			name.rank = ranked[name.Type]
		}
	}
	return facts
}

// hasRival reports whether f is about an entity, and another is of the same kind.
func hasRival(facts []fact, f fact) bool {
	return f.name != none && !isName(f.Tuple) &&
		slices.ContainsFunc(facts, func(o fact) bool { return o.Type == facts[f.name].Type && o.Entity != f.Entity })
}

// placed returns a fact with the depth that it has at a place in a sentence.
func placed(facts []fact, f fact, s corpus.Sentence, at int) fact {
	if !hasRival(facts, f) {
		return f
	}
	owner := facts[f.name]
	for _, word := range slices.Backward(s[:at]) {
		if word == owner.Value {
			return f
		}
		if slices.ContainsFunc(facts, func(o fact) bool { return o.Type == owner.Type && o.Value == word }) {
			f.depth = min(f.depth+1, deepest)
		}
	}
	f.depth = ahead
	return f
}

// variants returns the facts at each depth that they can have.
func variants(facts []fact) []fact {
	all := slices.Clone(facts)
	for _, f := range facts {
		for depth := ahead; depth <= deepest && hasRival(facts, f); depth++ {
			if f.depth = depth; depth != 0 {
				all = append(all, f)
			}
		}
	}
	return all
}
