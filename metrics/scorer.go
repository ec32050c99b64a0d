// Package metrics holds the scores that need no neural network. The learned judges
// and the pure arithmetic are in the packages below it.
package metrics

import (
	"context"
	"fmt"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A scorer examines each output by itself.
type scorer struct {
	signature string
	examine   func(in corpus.Instance, output corpus.Sentence) experiments.Verdict
}

func (s scorer) Signature() string { return s.signature }

func (s scorer) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	if len(outputs) != len(instances) {
		return nil, fmt.Errorf("got %d outputs for %d instances", len(outputs), len(instances))
	}
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		verdicts[i] = s.examine(instances[i], output)
	}
	return verdicts, nil
}

// perToken returns an estimate from the time that one training token takes to
// prepare and one test token to score.
func perToken(prepare, score time.Duration) func(experiments.Size) (time.Duration, time.Duration) {
	return func(size experiments.Size) (time.Duration, time.Duration) {
		tokens := func(sentences int) time.Duration { return time.Duration(float64(sentences) * size.SentenceLength) }
		return prepare * tokens(size.Train), score * tokens(size.Test)
	}
}
