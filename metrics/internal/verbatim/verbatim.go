// Package verbatim scores content by looking for the record's values.
package verbatim

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

// Metric is the share of the tuples of x whose value is a token of the output. It
// misses paraphrases and credits a value in the wrong place, so it does not choose
// checkpoints.
var Metric = scorer.Metric(2,
	experiments.Score{
		Name: "verbatim", Title: "Verbatim", Aspect: experiments.Content, Value: share,
		Summary: "The share of the record's values that occur word for word, in any place.",
	},
	experiments.Needs{Task: corpus.Describe},
	func(*corpus.Dataset) scorer.Each { return scorer.Each{Settings: "case:kept", Examine: findValues} })

func share(sum []float64) float64 { return experiments.Percent(sum[0], sum[1]) }

func findValues(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
	in.Record = in.Record.Literal()
	findings := make([]experiments.Finding, len(in.Record))
	stated := 0.0
	for i, t := range in.Record {
		findings[i] = experiments.Finding{Kind: experiments.Missing, Tuple: t, Places: output.Places(t.Value)}
		if findings[i].Places != nil {
			findings[i].Kind = experiments.Stated
			stated++
		}
	}
	return experiments.Verdict{Stats: []float64{stated, float64(len(in.Record))}, Findings: findings}
}
