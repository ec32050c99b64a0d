package editor

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// habits are rules that the training sentences nearly always keep. A language model
// only finds it unlikely to break them, but doing so changes what a sentence says.
type habits struct {
	// cues holds the words, folded, that tell the type of a value beside them, such as
	// "rating" and "rebounds". Beside means that no other value comes between.
	cues map[string]string
	// cued holds the slots, by anonymous token, that make no sense without a cue.
	cued map[string]bool
	// follows holds the types that are about whoever was named last.
	follows map[string]bool
	claims  claims
}

// A gap is the words before a slot, or before the end, where the slot is blank.
type gap struct {
	words []string
	slot  slot
}

// gaps returns none unless the sentence has every value word for word.
func gaps(s corpus.Sentence, slots []slot) []gap {
	gaps := []gap{{}}
	for _, word := range s {
		last := &gaps[len(gaps)-1]
		if i := slices.IndexFunc(slots, func(s slot) bool { return strings.EqualFold(s.Value, word) }); i != none {
			last.slot = slots[i]
			gaps, slots = append(gaps, gap{}), slices.Delete(slots, i, i+1)
		} else {
			last.words = append(last.words, fold(word))
		}
	}
	if len(slots) > 0 {
		return nil
	}
	return gaps
}

func findHabits(l *lexicon, train []corpus.Instance) habits {
	var sentences [][]gap
	for _, in := range train {
		if g := gaps(in.Sentence, l.slots(in.Record)); g != nil {
			sentences = append(sentences, g)
		}
	}
	h := habits{cues: findCues(sentences), follows: findFollowers(sentences), claims: findClaims(l, train)}
	cued := shares{}
	for _, gaps := range sentences {
		for i, g := range gaps[:len(gaps)-1] {
			cued.add(g.slot.anonymous().token(), slices.ContainsFunc(slices.Concat(g.words, gaps[i+1].words), func(word string) bool { return h.cues[word] == g.slot.Type }))
		}
	}
	h.cued = cued.above(0.75)
	return h
}

func findCues(sentences [][]gap) map[string]string {
	const anyWord, leastOdds, oddsRatio = "", 1.5, 30
	uses, beside := nn.Counts{}, tallies{}
	for _, gaps := range sentences {
		var left slot
		for _, g := range gaps {
			for _, word := range g.words {
				uses.Add(word, anyWord)
				for i, s := range []slot{left, g.slot} {
					if !isName(s.Tuple) && (i == 0 || s.Type != left.Type) {
						beside.add(word, s.Type)
						beside.add(anyWord, s.Type)
					}
				}
			}
			left = g.slot
		}
	}
	cues := map[string]string{}
	for word := range beside {
		typ, n := beside.commonest(word)
		if own := odds(n, uses[word]); n >= common && own > leastOdds && own > oddsRatio*odds(beside[anyWord][typ], uses[anyWord]) {
			cues[word] = typ
		}
	}
	return cues
}

// findFollowers counts only where another entity of the kind could have been meant.
func findFollowers(sentences [][]gap) map[string]bool {
	follows := shares{}
	for _, gaps := range sentences {
		var slots []slot
		for _, g := range gaps[:len(gaps)-1] {
			slots = append(slots, g.slot)
		}
		for i, s := range slots {
			name := nameOf(slots, s)
			if isName(s.Tuple) || !hasRival(slots, name) {
				continue
			}
			latest := i
			for latest >= 0 && slots[latest].Type != slots[name].Type {
				latest--
			}
			follows.add(s.Type, latest == name)
		}
	}
	return follows.above(0.6)
}

// nameOf returns the slot that names the entity of s, or none.
func nameOf(slots []slot, s slot) int {
	return slices.IndexFunc(slots, func(o slot) bool { return isName(o.Tuple) && o.Entity == s.Entity })
}

// hasRival reports whether another entity is of the same kind as the named one.
func hasRival(slots []slot, name int) bool {
	return name != none && slices.ContainsFunc(slots, func(o slot) bool { return o.Type == slots[name].Type && o.Entity != slots[name].Entity })
}
