// Package unchanged gives back its input, which shows what doing nothing scores.
package unchanged

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// Method is the system "copy".
var Method = experiments.Method{
	Name:           "copy",
	Summary:        "The input sentence, unchanged.",
	Version:        1,
	Deterministic:  true,
	IgnoresControl: true,
	Tokenized:      true,
	Probeable:      true,
	New:            func() experiments.System { return &system{} },
}

type system struct{}

func (s system) Fit(context.Context, *experiments.Env) (experiments.Generator, error) { return s, nil }

func (system) Generate(_ context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		outputs[i] = in.Reference
	}
	return outputs, nil
}
