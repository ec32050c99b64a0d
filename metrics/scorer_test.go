package metrics_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
)

func newScorer(t *testing.T, m experiments.Metric, data *corpus.Dataset) experiments.Scorer {
	t.Helper()
	scorer, err := m.Prepare(t.Context(), data, experiments.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	return scorer
}

// prepare returns a function that gives the metric's score for a corpus.
func prepare(t *testing.T, m experiments.Metric, data *corpus.Dataset) func([]corpus.Instance, []corpus.Sentence) float64 {
	t.Helper()
	scorer := newScorer(t, m, data)
	return func(instances []corpus.Instance, outputs []corpus.Sentence) float64 {
		verdicts, err := scorer.Score(t.Context(), instances, outputs)
		if err != nil {
			t.Fatal(err)
		}
		sum := make([]float64, len(verdicts[0].Stats))
		for _, v := range verdicts {
			for i, stat := range v.Stats {
				sum[i] += stat
			}
		}
		return m.Scores[0].Value(sum)
	}
}

func outputs(instances []corpus.Instance, write func(corpus.Instance) corpus.Sentence) []corpus.Sentence {
	var sentences []corpus.Sentence
	for _, in := range instances {
		sentences = append(sentences, write(in))
	}
	return sentences
}

func human(in corpus.Instance) corpus.Sentence { return in.Sentence }

func TestAwkwardOutputs(t *testing.T) {
	data := corpustest.Load(t, "sample-basketball")
	for _, m := range []experiments.Metric{metrics.StyleBLEU, metrics.StyleBLEUReleased, metrics.Verbatim, metrics.Perplexity} {
		t.Run(m.Name, func(t *testing.T) {
			score, scorer := prepare(t, m, data), newScorer(t, m, data)
			for _, line := range []string{"", "word"} {
				got := score(data.Test, outputs(data.Test, func(corpus.Instance) corpus.Sentence { return corpus.Fields(line) }))
				if !finite(got) || (got != 0 && !m.Scores[0].LowerIsBetter) {
					t.Errorf("outputs that are all %q score %v", line, got)
				}
			}

			answers := outputs(data.Test, human)
			verdicts, err := scorer.Score(t.Context(), data.Test, answers)
			if err != nil {
				t.Fatal(err)
			}
			if got := m.Scores[0].Value(make([]float64, len(verdicts[0].Stats))); !finite(got) {
				t.Errorf("no sentences score %v", got)
			}
			if _, err := scorer.Score(t.Context(), data.Test, answers[1:]); err == nil || !strings.Contains(err.Error(), "299 outputs for 300") {
				t.Errorf("one output too few: got error %v", err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			if _, err := scorer.Score(ctx, data.Test, answers); !errors.Is(err, context.Canceled) {
				t.Errorf("cancelled: got error %v", err)
			}
		})
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
