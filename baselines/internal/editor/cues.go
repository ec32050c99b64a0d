package editor

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// cues holds the words, folded, that tell the type of a value beside them, such as
// "rating" and "rebounds". Beside means that no other value comes between.
type cues map[string]string

// A stretch is the words before a fact, or before the end, where the fact is blank.
type stretch struct {
	words []string
	fact  fact
}

// stretches returns none unless the sentence has every value word for word.
func stretches(s corpus.Sentence, facts []fact) []stretch {
	all := []stretch{{}}
	for _, word := range s {
		last := &all[len(all)-1]
		if i := slices.IndexFunc(facts, func(f fact) bool { return strings.EqualFold(f.Value, word) }); i != none {
			last.fact = facts[i]
			all, facts = append(all, stretch{}), slices.Delete(facts, i, i+1)
		} else {
			last.words = append(last.words, fold(word))
		}
	}
	if len(facts) > 0 {
		return nil
	}
	return all
}

func findCues(train []corpus.Instance) cues {
	const anyWord, leastOdds, oddsRatio = "", 1.5, 30
	uses, beside := nn.Counts{}, tallies{}
	for _, in := range train {
		var left fact
		for _, s := range stretches(in.Sentence, factsOf(in.Record)) {
			for _, word := range s.words {
				uses.Add(word, anyWord)
				for i, f := range []fact{left, s.fact} {
					if !isName(f.Tuple) && (i == 0 || f.Type != left.Type) {
						beside.add(word, f.Type)
						beside.add(anyWord, f.Type)
					}
				}
			}
			left = s.fact
		}
	}
	cues := cues{}
	for word := range beside {
		typ, n := beside.commonest(word)
		if own := odds(n, uses[word]); n >= common && own > leastOdds && own > oddsRatio*odds(beside[anyWord][typ], uses[anyWord]) {
			cues[word] = typ
		}
	}
	return cues
}

// beside returns the tokens around one, as far as the next value on either side.
func (t template) beside(at int) template {
	isValue := func(at int) bool { return t[at].isSlot() || t[at].ID == anyValue }
	start, end := max(at-1, 0), min(at+1, len(t)-1)
	for start > 0 && !isValue(start) {
		start--
	}
	for end < len(t)-1 && !isValue(end) {
		end++
	}
	return t[start : end+1]
}

// isStale reports whether a word states a fact of its own. A cue without its value is part of a paraphrase.
func (t template) isStale(at int) bool {
	return t[at].Stale || t[at].Cue != "" && !slices.ContainsFunc(t.beside(at), func(w token) bool { return w.Type == t[at].Cue })
}

func (t template) hasCue(at int) bool {
	return slices.ContainsFunc(t.beside(at), func(w token) bool { return w.Cue == t[at].Type })
}

// findCued returns the slots that make no sense without a cue.
func findCued(templates []template) map[int]bool {
	uses, withCue := map[int]int{}, map[int]int{}
	for _, t := range templates {
		for at, w := range t {
			if uses[w.Slot]++; w.isSlot() && t.hasCue(at) {
				withCue[w.Slot]++
			}
		}
	}
	cued := map[int]bool{}
	for slot, n := range withCue {
		cued[slot] = 5*n > 4*uses[slot]
	}
	return cued
}
