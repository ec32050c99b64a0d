package classifier

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// cues has the words in which training sentences paraphrase each type, as "highly rated" does a
// rating. They show where a finding stands, and decide nothing.
type cues map[cue]bool

type cue struct{ typ, word string }

// learnCues keeps the words that are far commoner where a type is paraphrased than where the record lacks it.
func learnCues(train []corpus.Instance) cues {
	paraphrased, present, anywhere := map[cue]int{}, map[cue]int{}, map[string]int{}
	for _, in := range train {
		words := append(slices.Compact(slices.Sorted(slices.Values(in.Sentence.Words()))), "") // which counts the sentences
		for _, word := range words {
			anywhere[word]++
		}
		for i, t := range in.Record {
			if (pair{record: in.Record[:i]}).hasType(t) {
				continue
			}
			isParaphrased := mentions(in.Sentence, t.Value) == nil
			for _, word := range words {
				if present[cue{t.Type, word}]++; isParaphrased {
					paraphrased[cue{t.Type, word}]++
				}
			}
		}
	}
	lacking := func(c cue) float64 { return float64(anywhere[c.word] - present[c] + 1) }
	found := cues{}
	for c, n := range paraphrased {
		if all := (cue{typ: c.typ}); n >= 3 && float64(n)/float64(paraphrased[all]) >= 5*lacking(c)/lacking(all) {
			found[c] = true
		}
	}
	return found
}

func mentions(s corpus.Sentence, value string) []int { return s.Lower().Places(strings.ToLower(value)) }

// places returns those of a tuple's value or, if it has none, of its type's cues that are no value of the query.
func (c cues) places(q query, t corpus.Tuple) (places []int) {
	if places = mentions(q.sentence, t.Value); places != nil {
		return places
	}
	for place, token := range q.sentence {
		if c[cue{t.Type, strings.ToLower(token)}] && !hasValue(q.yes, token) && !hasValue(q.no, token) {
			places = append(places, place)
		}
	}
	return places
}
