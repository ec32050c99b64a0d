package runs

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// human is the reference row. It shows what the judges make of right answers.
var human = experiments.Entry{
	Name:     experiments.Human,
	Family:   experiments.Human,
	Method:   experiments.Method{Name: experiments.Human, Version: 1, Deterministic: true},
	Settings: json.RawMessage("{}"),
}

// A humanSystem holds the test split, and answers with its sentences y.
type humanSystem []corpus.Instance

func (h humanSystem) Estimate(experiments.Size, experiments.Precision) time.Duration {
	return time.Duration(len(h)) * 20 * time.Microsecond // storing them
}

func (h humanSystem) Fit(context.Context, *experiments.Env) (experiments.Generator, error) {
	return h, nil
}

func (h humanSystem) Generate(context.Context, []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(h))
	for i, in := range h {
		outputs[i] = in.Sentence
	}
	return outputs, nil
}
