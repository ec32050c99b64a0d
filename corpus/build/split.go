package build

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
)

// gather makes one instance of those that have the same input, in the place of the first.
// Where the text is not kept as it was written, no instance can have further answers.
func gather(pairs []corpus.Instance) []corpus.Instance {
	var instances []corpus.Instance
	places := make(map[string]int, len(pairs))
	for _, in := range pairs {
		key := corpus.PairKey(in.Record, in.Reference) + string(in.Control)
		i, ok := places[key]
		switch {
		case !ok || in.ReferenceText == "" && in.Answers == nil:
			places[key], instances = len(instances), append(instances, in)
		case instances[i].Answers == nil:
			instances[i] = in
		default:
			instances[i].Answers = append(instances[i].Answers, in.Answers...)
		}
	}
	return instances
}

// split deals the pairs out at random. Copies of a sentence go to one split, so that no
// answer is also a training sentence or a reference, and no test input is a training input.
func split(r *rand.Rand, task corpus.Task, pairs []corpus.Instance, o Options) (splits [3][]corpus.Instance, err error) {
	var groups [][]corpus.Instance
	index := make(map[string]int, len(pairs))
	for _, in := range pairs {
		key := wording(in.Sentence.String())
		if task == corpus.Rewrite {
			key = wording(in.Reference.String())
		}
		i, ok := index[key]
		if !ok {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], in)
	}
	// Two training sentences can be each other's reference.
	const leastTrain = 2
	if len(groups) < leastTrain+2 {
		return splits, fmt.Errorf("%d different sentences are too few for three splits, which need %d", len(groups), leastTrain+2)
	}
	r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	take := func(percent, leave int) (taken []corpus.Instance) {
		for len(groups) > leave && 100*len(taken) < percent*len(pairs) {
			taken, groups = append(taken, groups[0]...), groups[1:]
		}
		return taken
	}
	test := take(o.TestPercent, leastTrain+1)
	dev := take(o.DevPercent, leastTrain)
	return [3][]corpus.Instance{take(100, 0), dev, test}, nil
}

// wording is the same for sentences that differ only in case, spacing and marks.
func wording(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
