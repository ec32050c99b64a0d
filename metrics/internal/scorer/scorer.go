// Package scorer is the experiments.Scorer of the metrics that need no neural network.
package scorer

import (
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// Each examines each output by itself.
type Each struct {
	// Settings is the signature.
	Settings string
	Examine  func(in corpus.Instance, output corpus.Sentence) experiments.Verdict
	text     bool
}

// Of returns the scorer of a metric that has statistics, and no findings.
func Of(settings string, stats func(in corpus.Instance, output corpus.Sentence) []float64) Each {
	return Each{Settings: settings, Examine: func(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
		return experiments.Verdict{Stats: stats(in, output)}
	}}
}

// OfText is [Of] for a metric that reads ordinary text.
func OfText(settings string, stats func(in corpus.Instance, output string) []float64) Each {
	s := Of(settings, func(in corpus.Instance, output corpus.Sentence) []float64 { return stats(in, output.String()) })
	s.text = true
	return s
}

// ReadsText implements experiments.TextScorer.
func (s Each) ReadsText() bool { return s.text }

// Signature implements experiments.Scorer.
func (s Each) Signature() string { return s.Settings }

// Score implements experiments.Scorer.
func (s Each) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	if len(outputs) != len(instances) {
		return nil, fmt.Errorf("got %d outputs for %d instances", len(outputs), len(instances))
	}
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		verdicts[i] = s.Examine(instances[i], output)
	}
	return verdicts, nil
}

// Mean is the Value of statistics that begin with a sum and a count.
func Mean(sum []float64) float64 { return sum[0] / max(sum[1], 1) }

// Metric returns a metric that has one score, and goes by its name.
func Metric(version int, score experiments.Score, needs experiments.Needs, prepare func(*corpus.Dataset) Each) experiments.Metric {
	return experiments.Metric{
		Name: score.Name, Version: version, Scores: []experiments.Score{score}, Needs: needs,
		Prepare: func(_ context.Context, data *corpus.Dataset, _ experiments.Resources) (experiments.Scorer, error) {
			return prepare(data), nil
		},
	}
}

// References states how many texts each test output is compared with, as sacreBLEU's signatures do.
func References(data *corpus.Dataset, count func(corpus.Instance) int) string {
	first := max(count(data.Test[0]), 1)
	if slices.ContainsFunc(data.Test, func(in corpus.Instance) bool { return max(count(in), 1) != first }) {
		return "nrefs:var"
	}
	return fmt.Sprintf("nrefs:%d", first)
}

// Answers is [References] for the human answers.
func Answers(data *corpus.Dataset) string {
	return References(data, func(in corpus.Instance) int { return len(in.Answers) })
}
