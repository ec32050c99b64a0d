package editor

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// claims holds the pairs of words that are hardly used without some grounds in the
// record, as the end of "double - double" needs rebounds or assists in two digits.
// Each has the traits of which one must hold.
type claims map[string][]string

// traits returns the type and shape of each number of a record, once.
func (l *lexicon) traits(x corpus.Record) (traits []string) {
	for _, t := range x {
		if corpus.IsNumber(t.Value) {
			traits = append(traits, t.Type+" "+l.shape(t.Value))
		}
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// pairs returns each word joined to the one before it, or "" if either is a value.
func (l *lexicon) pairs(s corpus.Sentence) []string {
	pairs, previous := make([]string, len(s)), ""
	for at, word := range s {
		if corpus.IsNumber(word) || l.isValue(word) {
			previous = ""
			continue
		}
		if word = fold(word); previous != "" {
			pairs[at] = previous + " " + word
		}
		previous = word
	}
	return pairs
}

func findClaims(l *lexicon, train []corpus.Instance) claims {
	const oddsRatio, cover = 8, 0.7
	traits, pairs := make([][]string, len(train)), make([][]string, len(train))
	traitUses, pairUses, together := nn.Counts{}, nn.Counts{}, tallies{}
	for i, in := range train {
		traits[i] = l.traits(in.Record)
		pairs[i] = slices.Compact(slices.Sorted(slices.Values(l.pairs(in.Sentence))))
		traitUses.Add(traits[i]...)
		pairUses.Add(pairs[i]...)
	}
	for i := range train {
		pairs[i] = slices.DeleteFunc(pairs[i], func(pair string) bool { return pair == "" || pairUses[pair] < 4*common })
		for _, pair := range pairs[i] {
			for _, trait := range traits[i] {
				together.add(pair, trait)
			}
		}
	}
	all := claims{}
	for pair, counts := range together {
		for trait, n := range counts {
			if 10*n > pairUses[pair] && odds(n, pairUses[pair]) > oddsRatio*odds(traitUses[trait]-n, len(train)-pairUses[pair]) {
				all[pair] = append(all[pair], trait)
			}
		}
	}
	grounded := shares{}
	for i := range train {
		for _, pair := range pairs[i] {
			if all[pair] != nil {
				grounded.add(pair, !all.groundless(pair, traits[i]))
			}
		}
	}
	found := claims{}
	for pair := range grounded.above(cover) {
		found[pair] = all[pair]
	}
	return found
}

func (c claims) groundless(pair string, traits []string) bool {
	return c[pair] != nil && !slices.ContainsFunc(c[pair], func(trait string) bool { return slices.Contains(traits, trait) })
}
