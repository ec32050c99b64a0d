package corpus_test

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestASampleKeepsItsIdsAndLiesWithinALargerOne(t *testing.T) {
	whole := corpus.New(corpus.Info{}, nil, nil, make([]corpus.Instance, 50))
	small, large := whole.Sampled(5), whole.Sampled(20)
	if len(small.Test) != 5 || small.Test[4].ID == "test-5" || small.Whole() != whole || whole.Sampled(50) != whole {
		t.Errorf("got %+v", small)
	}
	if small.Hash == whole.Hash || small.Hash == large.Hash || small.TrainHash != whole.TrainHash {
		t.Error("a sample has results of its own, and the judges of the whole")
	}
	for _, in := range small.Test {
		if !slices.ContainsFunc(large.Test, func(other corpus.Instance) bool { return other.ID == in.ID }) {
			t.Errorf("the larger sample lacks %s", in.ID)
		}
	}
}
