package build

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
)

// split deals the pairs out at random. Copies of a sentence go to one split, so that
// no answer is also a training sentence or a reference.
func split(r *rand.Rand, pairs []corpus.Instance, o Options) (train, dev, test []corpus.Instance, err error) {
	var groups [][]corpus.Instance
	index := make(map[string]int, len(pairs))
	for _, in := range pairs {
		key := wording(in.Sentence)
		i, ok := index[key]
		if !ok {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], in)
	}
	// Two training sentences can be each other's reference.
	const leastTrain = 2
	if len(groups) < leastTrain+2 {
		return nil, nil, nil, fmt.Errorf("%d different sentences are too few for three splits, which need %d", len(groups), leastTrain+2)
	}
	r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	take := func(percent, leave int) (taken []corpus.Instance) {
		for len(groups) > leave && 100*len(taken) < percent*len(pairs) {
			taken, groups = append(taken, groups[0]...), groups[1:]
		}
		return taken
	}
	test = take(o.TestPercent, leastTrain+1)
	dev = take(o.DevPercent, leastTrain)
	return take(100, 0), dev, test, nil
}

// wording is the same for sentences that differ only in case, spacing and marks.
func wording(s corpus.Sentence) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s.String())
}
