package metrics

import (
	"context"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// Verbatim is the share of the tuples of x whose value is a token of the output. It
// misses paraphrases and credits a value in the wrong place, so it does not choose
// checkpoints.
var Verbatim = experiments.Metric{
	Name:    "verbatim",
	Version: 1,
	Scores: []experiments.Score{{
		Name:   "verbatim",
		Title:  "Verbatim",
		Aspect: experiments.Content,
		Value: func(sum []float64) float64 {
			stated, tuples := sum[0], sum[1]
			return experiments.Percent(stated, tuples)
		},
	}},
	Estimate: perToken(0, 20*time.Nanosecond),
	Prepare: func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
		return scorer{signature: "case:kept", examine: findValues}, nil
	},
}

func findValues(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
	findings := make([]experiments.Finding, len(in.Record))
	stated := 0.0
	for i, t := range in.Record {
		findings[i] = experiments.Finding{Kind: experiments.Missing, Tuple: t}
		if slices.Contains(output, t.Value) {
			findings[i].Kind = experiments.Stated
			stated++
		}
	}
	return experiments.Verdict{Stats: []float64{stated, float64(len(in.Record))}, Findings: findings}
}
