package editor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// A trait is what a record can give grounds for without a slot: the magnitude of a number, or an implied value.
type trait struct{ Type, Value string }

func traitsOf(x corpus.Record) (traits []trait) {
	for _, t := range x {
		found := trait{t.Type, t.Value}
		if corpus.IsNumber(t.Value) {
			found.Value = magnitude(t.Value)
		}
		if (corpus.IsNumber(t.Value) || corpus.IsImplied(t.Value)) && !slices.Contains(traits, found) {
			traits = append(traits, found)
		}
	}
	return traits
}

// A pair is the ids of two tokens in a row. The first may be anyToken.
type pair [2]int

const anyToken = -1

// pairsAt returns those that end with a token.
func (t template) pairsAt(at int) [2]pair {
	before := boundary
	if at > 0 {
		before = t[at-1].ID
	}
	return [2]pair{{before, t[at].ID}, {anyToken, t[at].ID}}
}

// A claim is wording that is hardly used unless the record has one of some traits. The end of "double - double"
// needs rebounds or assists in two digits, and "no multiplayer" needs ⟨no⟩.
type claim struct {
	Pair    pair
	Grounds []trait
	// States says that the wording is enough to tell the first, which is implied.
	States bool
}

// A usage counts the traits of some records.
type usage struct {
	records [][]trait
	traits  map[trait]int
	types   nn.Counts
}

func usageOf(records [][]trait) usage {
	u := usage{records, map[trait]int{}, nn.Counts{}}
	for _, t := range slices.Concat(records...) {
		u.traits[t]++
		u.types.Add(t.Type)
	}
	return u
}

// share is that of the records which have any of some traits.
func (u usage) share(traits []trait) float64 {
	n := 0
	for _, record := range u.records {
		if anyOf(traits, record) {
			n++
		}
	}
	return float64(n) / float64(len(u.records))
}

func anyOf(some, among []trait) bool {
	return slices.ContainsFunc(some, func(t trait) bool { return slices.Contains(among, t) })
}

func findClaims(templates []template, train []corpus.Instance) (found []claim) {
	var all [][]trait
	users := map[pair][][]trait{}
	for i, t := range templates {
		all = append(all, traitsOf(train[i].Record))
		for at := range t {
			for _, p := range t.pairsAt(at) {
				if len(all[i]) > 0 && p[0] != nn.Unknown && p[1] > reservedID && t[at].Type == "" {
					users[p] = append(users[p], all[i])
				}
			}
		}
	}
	usual := usageOf(all)
	for _, p := range slices.SortedFunc(maps.Keys(users), func(a, b pair) int { return slices.Compare(a[:], b[:]) }) {
		if len(users[p]) < 2*common {
			continue
		}
		own := usageOf(users[p])
		traits := slices.SortedFunc(maps.Keys(own.traits), func(a, b trait) int {
			return cmp.Or(own.traits[b]-own.traits[a], cmp.Compare(a.Type, b.Type), cmp.Compare(a.Value, b.Value))
		})
		found = append(found, own.ofMagnitudes(p, traits, usual)...)
		for _, typ := range slices.Sorted(maps.Keys(own.types)) {
			found = append(found, own.ofImplied(p, slices.DeleteFunc(slices.Clone(traits), func(t trait) bool {
				return t.Type != typ || !corpus.IsImplied(t.Value) || 20*own.traits[t] < len(own.records)
			}), usual)...)
		}
	}
	return found
}

// ofMagnitudes looks for numbers whose size is unusual for their type.
func (u usage) ofMagnitudes(p pair, traits []trait, usual usage) []claim {
	const oddsRatio, cover = 5, 0.7
	grounds := slices.DeleteFunc(slices.Clone(traits), func(t trait) bool {
		base := odds(usual.traits[t], usual.types[t.Type])
		return corpus.IsImplied(t.Value) || t.Value == "1" || u.traits[t] < 2*common || base > 1 || odds(u.traits[t], u.types[t.Type]) < oddsRatio*base
	})
	if u.share(grounds) < cover {
		return nil
	}
	return []claim{{Pair: p, Grounds: grounds}}
}

// ofImplied takes the values of one type that go with some wording, commonest first.
func (u usage) ofImplied(p pair, grounds []trait, usual usage) []claim {
	const cover, mostUsual = 0.9, 0.6
	base := 0
	for _, t := range grounds {
		base += usual.traits[t]
	}
	if u.share(grounds) < cover || float64(base) > mostUsual*float64(len(usual.records)) {
		return nil
	}
	return []claim{{p, grounds, u.share(grounds[:1]) >= cover}}
}

// impliedIn returns the pairs that state an implied value, and all that claim anything of one.
func impliedIn(claims []claim) (signs, watched map[pair]bool) {
	signs, watched = map[pair]bool{}, map[pair]bool{}
	for _, c := range claims {
		if corpus.IsImplied(c.Grounds[0].Value) {
			signs[c.Pair], watched[c.Pair] = signs[c.Pair] || c.States, true
		}
	}
	return signs, watched
}
