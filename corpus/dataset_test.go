package corpus_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/datasets"
)

func TestHashes(t *testing.T) {
	base := []corpus.Instance{corpustest.Instance("a=1", "y z", "b=2", "r")}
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
		{"entity of x", training(corpustest.Instance("e: a=1", "y z", "b=2", "r")), false, false},
		{"tokens of y", training(corpustest.Instance("a=1", "yz", "b=2", "r")), false, false},
		{"x′", training(corpustest.Instance("a=1", "y z", "b=3", "r")), false, true},
		{"y′", training(corpustest.Instance("a=1", "y z", "b=2", "s")), false, true},
	} {
		if (c.data.Hash == original.Hash) != c.same || (c.data.PairsHash == original.PairsHash) != c.samePairs {
			t.Errorf("another %s: want same hash %v, same pairs hash %v", c.change, c.same, c.samePairs)
		}
	}
}

func TestStatsAndValues(t *testing.T) {
	d := corpus.New(corpus.Info{}, []corpus.Instance{
		corpustest.Instance("a=1 b=2", "p q r", "a=3", "s"),
		corpustest.Instance("a=4", "t u", "a=5", "t u"),
	}, nil, []corpus.Instance{
		corpustest.Instance("a=3", "s", "c=6", "t u"),
		corpustest.Instance("a=4", "t u", "a=3", "v"),
		corpustest.Instance("a=7", "t u", "a=3", "v"),
		corpustest.Instance("a=7", "v", "a=3", "w"),
	})
	stats := datasets.Measure(d)
	wantSplits := []corpus.SplitStats{
		{Split: "train", Instances: 2, Tokens: 5, SentenceLength: 2.5, Types: 2, RecordLength: 1.5},
		{Split: "dev"},
		{Split: "test", Instances: 4, Tokens: 6, SentenceLength: 1.5, Types: 1, RecordLength: 1},
	}
	wantValues := map[string]bool{"1": true, "2": true, "3": true, "4": true, "5": true, "6": true, "7": true}
	if diff := cmp.Diff(wantSplits, stats.Splits) + cmp.Diff([]int{1, 1, 2, 3, 1}, overlaps(stats)) + cmp.Diff(wantValues, d.Values()); diff != "" {
		t.Error(diff)
	}
}

func overlaps(s datasets.Stats) []int {
	var counts []int
	for _, o := range s.Overlaps {
		counts = append(counts, o.Count)
	}
	return counts
}

func TestHashesCoverControlsLanguageAndVectors(t *testing.T) {
	at := func(control corpus.Control) *corpus.Dataset {
		return corpus.New(corpus.Info{HasLanguage: true}, nil, []corpus.Instance{{Input: corpus.Input{Control: control}}}, nil)
	}
	spoken := at("mid").WithLanguage(&corpus.Language{Hash: "a"})
	seen := map[string]bool{}
	for i, d := range []*corpus.Dataset{at(""), at("mid"), at("high"), spoken, at("mid").WithLanguage(&corpus.Language{Hash: "b"}), spoken.WithVectors(&corpus.WordVectors{Hash: "v"})} {
		if seen[d.Hash] {
			t.Errorf("dataset %d has the hash of another", i)
		}
		seen[d.Hash] = true
	}
}
