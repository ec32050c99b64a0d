package metrics_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/perplexity"
	"github.com/ctrltext/ctrltext/metrics/internal/style"
	"github.com/ctrltext/ctrltext/metrics/internal/verbatim"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

func TestAwkwardOutputs(t *testing.T) {
	data := corpustest.Load(t, "sample-basketball")
	for _, m := range []experiments.Metric{style.BLEU, style.BLEUReleased, verbatim.Metric, perplexity.Metric} {
		t.Run(m.Name, func(t *testing.T) {
			score, scorer := metricstest.Prepare(t, m, data), metricstest.NewScorer(t, m, data)
			for _, line := range []string{"", "word"} {
				got := score(data.Test, metricstest.Outputs(data.Test, func(corpus.Instance) corpus.Sentence { return corpus.Fields(line) }))
				if !metricstest.Finite(got) || (got != 0 && !m.Scores[0].LowerIsBetter) {
					t.Errorf("outputs that are all %q score %v", line, got)
				}
			}

			answers := metricstest.Outputs(data.Test, metricstest.Human)
			verdicts, err := scorer.Score(t.Context(), data.Test, answers)
			if err != nil {
				t.Fatal(err)
			}
			if got := m.Scores[0].Value(make([]float64, len(verdicts[0].Stats))); !metricstest.Finite(got) {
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
