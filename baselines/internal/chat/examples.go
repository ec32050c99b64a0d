package chat

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
)

// examples finds the training instances that are most like an input, by the cosine of
// their sets of words and facts, where rare ones weigh more.
type examples struct {
	train   []corpus.Instance
	holders map[string][]int // of each term
	// merit is what an instance's shared weight is multiplied by.
	merit []float64
}

func newExamples(env *experiments.Env) (*examples, error) {
	e, seen := &examples{holders: map[string][]int{}}, map[string]bool{}
	for _, in := range env.Train {
		// An input with several answers comes once for each.
		if key := corpus.PairKey(in.Record, in.Reference) + string(in.Control); len(in.Sentence) > 0 && !seen[key] {
			for _, term := range terms(in.Input) {
				e.holders[term] = append(e.holders[term], len(e.train))
			}
			seen[key], e.train = true, append(e.train, in)
		}
	}
	if len(e.train) == 0 {
		return nil, fmt.Errorf(`"shots" needs human answers, which the training split of %s lacks`, env.Dataset)
	}
	for _, in := range e.train {
		var length float64
		for _, term := range terms(in.Input) {
			length += e.weight(term)
		}
		merit := 1 / math.Sqrt(max(length, 1))
		// Nobody wrote y in the style of y′, so only a pair that happens to be alike shows the task.
		if env.Task == corpus.Describe {
			merit *= text.Overlap(in.Sentence, in.Reference)
		}
		e.merit = append(e.merit, merit)
	}
	return e, nil
}

func terms(in corpus.Input) []string {
	all := in.Reference.Words()
	for _, t := range in.Record {
		all = append(all, t.Type+" ", t.Type+" "+t.Value)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (e *examples) weight(term string) float64 {
	return math.Log(1 + float64(len(e.train))/float64(len(e.holders[term])))
}

// like returns up to n, with the closest last. None has been rewritten at another level than the input's.
func (e *examples) like(in corpus.Input, n int) []corpus.Instance {
	scores := make([]float64, len(e.train))
	for _, term := range terms(in) {
		weight := e.weight(term)
		for _, i := range e.holders[term] {
			scores[i] += weight * e.merit[i]
		}
	}
	for i, other := range e.train {
		if other.Control != "" && other.Control != in.Control {
			scores[i] = -1
		}
	}
	var shots []corpus.Instance
	for best := floats.MaxIdx(scores); len(shots) < n && scores[best] >= 0; best = floats.MaxIdx(scores) {
		shots, scores[best] = append(shots, e.train[best]), -1
	}
	slices.Reverse(shots)
	return shots
}
