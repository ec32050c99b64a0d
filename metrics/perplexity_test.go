package metrics_test

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/metrics/internal/perplexity"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

func TestPerplexityIgnoresWhichValuesAreStated(t *testing.T) {
	score := metricstest.Prepare(t, perplexity.Metric, corpustest.Load(t, "sample-basketball"))
	in := []corpus.Instance{{Input: corpus.Input{
		Record:          corpustest.Record("PLAYER_NAME=Newcomer PLAYER-PTS=20 PLAYER-REB=7"),
		ReferenceRecord: corpustest.Record("PLAYER_NAME=Stranger"),
	}}}
	of := func(line string) float64 { return score(in, []corpus.Sentence{corpus.Fields(line)}) }
	truthful := of("Newcomer scored 20 points .")
	for _, line := range []string{"Newcomer scored 7 points .", "Stranger scored 20 points .", "Rourke scored 9999 points ."} {
		if got := of(line); got != truthful {
			t.Errorf("%q scores %v, but the true sentence %v", line, got, truthful)
		}
	}
	for _, line := range []string{"Newcomer scored Comets points .", "Gibberish scored 20 points .", "Newcomer scored 20", ""} {
		if got := of(line); got <= truthful {
			t.Errorf("%q scores %v, but the true sentence %v", line, got, truthful)
		}
	}
}

func TestPerplexityRanksCorpora(t *testing.T) {
	data := corpustest.Load(t, "sample-restaurant")
	score, previous := metricstest.Prepare(t, perplexity.Metric, data), 1.0
	for i, write := range []func(corpus.Instance) corpus.Sentence{
		func(in corpus.Instance) corpus.Sentence { return Replaced(in.Input) },
		func(in corpus.Instance) corpus.Sentence { return Stuffed(in.Input) },
		func(in corpus.Instance) corpus.Sentence { return slices.Sorted(slices.Values(in.Sentence)) },
	} {
		got := score(data.Test, metricstest.Outputs(data.Test, write))
		if got < 1.2*previous {
			t.Errorf("corpus %d scores %v, after %v", i, got, previous)
		}
		previous = got
	}
}

func TestPerplexityLearnsFromTrainingPairsAlone(t *testing.T) {
	data := corpustest.Load(t, "sample-restaurant")
	pairs := slices.Clone(data.Train)
	for i := range pairs {
		pairs[i].Reference, pairs[i].ReferenceRecord = nil, nil
	}
	answers := metricstest.Outputs(data.Test, metricstest.Human)
	whole := metricstest.Prepare(t, perplexity.Metric, data)(data.Test, answers)
	if bare := metricstest.Prepare(t, perplexity.Metric, corpus.New(data.Info, pairs, nil, nil))(data.Test, answers); bare != whole {
		t.Errorf("%v from the whole dataset, %v from its training pairs", whole, bare)
	}
}

func TestPerplexityHasNotLearnedTheReference(t *testing.T) {
	data := corpustest.Load(t, "sample-restaurant")
	odd := corpus.Fields("words that no other sentence has")
	seen := corpus.New(data.Info, append(slices.Clone(data.Train), corpus.Instance{Sentence: odd}), nil, nil)
	in, copied := []corpus.Instance{{Input: corpus.Input{Reference: odd}}}, []corpus.Sentence{odd}
	without, with := metricstest.Prepare(t, perplexity.Metric, data)(in, copied), metricstest.Prepare(t, perplexity.Metric, seen)(in, copied)
	if with != without {
		t.Errorf("a copied reference scores %v when it is a training sentence, and %v when not", with, without)
	}
}
