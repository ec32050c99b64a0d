package rule

import (
	"math"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// offsets are where indicative tokens are looked for, relative to a value.
var offsets = [...]int{-2, -1, 1, 2, 3}

// A cue is a token near a value, such as "points" just after it.
type cue struct {
	offset int
	token  string
}

// A tally counts mentions by their type.
type tally struct {
	byType map[string]float64
	total  float64
}

func (t *tally) add(typ string) {
	if t.byType == nil {
		t.byType = map[string]float64{}
	}
	t.byType[typ]++
	t.total++
}

// cues holds the paper's indicative tokens. They are counted in the training pairs
// rather than listed, so that they serve any domain.
type cues struct {
	all     tally
	byCue   map[cue]tally
	byValue map[string]tally // for values other than numbers
}

func learnCues(train []corpus.Instance) *cues {
	c := &cues{byCue: map[cue]tally{}, byValue: map[string]tally{}}
	for _, in := range train {
		for at, token := range in.Sentence {
			typ, ok := plainType(in, at)
			if !ok {
				continue
			}
			c.all.add(typ)
			for _, q := range cuesAround(in.Sentence, at) {
				count(c.byCue, q, typ)
			}
			if !corpus.IsNumber(token) {
				count(c.byValue, token, typ)
			}
		}
	}
	return c
}

func count[K comparable](tallies map[K]tally, key K, typ string) {
	t := tallies[key]
	t.add(typ)
	tallies[key] = t
}

// plainType returns the type of a token of y, if the value alone settles it. A
// number that states no tuple, as in "their last 5 games", has the empty type.
func plainType(in corpus.Instance, at int) (typ string, ok bool) {
	token := in.Sentence[at]
	has := func(t corpus.Tuple) bool { return t.Value == token }
	i := slices.IndexFunc(in.Record, has)
	if i < 0 {
		return "", corpus.IsNumber(token)
	}
	repeated := slices.ContainsFunc(in.Record[i+1:], has) || slices.Contains(in.Sentence[:at], token) || slices.Contains(in.Sentence[at+1:], token)
	return in.Record[i].Type, !repeated
}

func cuesAround(s corpus.Sentence, at int) (found [len(offsets)]cue) {
	for i, offset := range offsets {
		found[i].offset = offset
		switch j := at + offset; {
		case j < 0 || j >= len(s): // the empty token marks the edge
		case corpus.IsNumber(s[j]):
			found[i].token = "0"
		default:
			found[i].token = strings.ToLower(s[j])
		}
	}
	return found
}

// evidence says how much the tokens around a place favour a type, as naive Bayes
// does: the sum over cues of log P(type | cue) / P(type).
func (c *cues) evidence(s corpus.Sentence, at int, typ string) float64 {
	const smoothing = 5 // mentions, which keep a rare cue from deciding much
	prior, sum := (c.all.byType[typ]+1)/(c.all.total+1), 0.0
	for _, q := range cuesAround(s, at) {
		t := c.byCue[q]
		sum += math.Log((t.byType[typ]/prior + smoothing) / (t.total + smoothing))
	}
	return sum
}
