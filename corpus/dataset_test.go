package corpus_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

func instance(x, y, xRef, yRef string) corpus.Instance {
	return corpus.Instance{
		Input:    corpus.Input{Record: corpustest.Record(x), Reference: corpus.Fields(yRef), ReferenceRecord: corpustest.Record(xRef)},
		Sentence: corpus.Fields(y),
	}
}

func TestHashes(t *testing.T) {
	base := []corpus.Instance{instance("a=1", "y z", "b=2", "r")}
	original := corpus.New(corpus.Info{}, base, nil, nil)
	training := func(in corpus.Instance) *corpus.Dataset {
		return corpus.New(corpus.Info{}, []corpus.Instance{in}, nil, nil)
	}
	for _, c := range []struct {
		change          string
		data            *corpus.Dataset
		same, samePairs bool
	}{
		{"name", corpus.New(corpus.Info{Name: "other"}, base, nil, nil), true, true},
		{"split", corpus.New(corpus.Info{}, nil, base, nil), false, false},
		{"entity of x", training(instance("e: a=1", "y z", "b=2", "r")), false, false},
		{"tokens of y", training(instance("a=1", "yz", "b=2", "r")), false, false},
		{"x′", training(instance("a=1", "y z", "b=3", "r")), false, true},
		{"y′", training(instance("a=1", "y z", "b=2", "s")), false, true},
	} {
		if (c.data.Hash == original.Hash) != c.same || (c.data.PairsHash == original.PairsHash) != c.samePairs {
			t.Errorf("another %s: want same hash %v, same pairs hash %v", c.change, c.same, c.samePairs)
		}
	}
}

func TestStatsAndValues(t *testing.T) {
	d := corpus.New(corpus.Info{}, []corpus.Instance{
		instance("a=1 b=2", "p q r", "a=3", "s"),
		instance("a=4", "t u", "a=5", "t u"),
	}, nil, []corpus.Instance{
		instance("a=3", "s", "c=6", "t u"),
		instance("a=4", "t u", "a=3", "v"),
		instance("a=7", "t u", "a=3", "v"),
		instance("a=7", "v", "a=3", "w"),
	})
	stats := d.Stats()
	wantSplits := []corpus.SplitStats{
		{Split: "train", Instances: 2, Tokens: 5, SentenceLength: 2.5, Types: 2, RecordLength: 1.5},
		{Split: "dev"},
		{Split: "test", Instances: 4, Tokens: 6, SentenceLength: 1.5, Types: 1, RecordLength: 1},
	}
	wantValues := map[string]bool{"1": true, "2": true, "3": true, "4": true, "5": true, "6": true, "7": true}
	if diff := cmp.Diff(wantSplits, stats.Splits) + cmp.Diff([]int{1, 1, 2, 3}, overlaps(stats)) + cmp.Diff(wantValues, d.Values()); diff != "" {
		t.Error(diff)
	}
}

func overlaps(s corpus.Stats) []int {
	var counts []int
	for _, o := range s.Overlaps {
		counts = append(counts, o.Count)
	}
	return counts
}
