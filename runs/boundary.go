package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// InputsFor returns what a method may see of some instances. They are copies, so
// that a system which edits a reference in place cannot change how it is scored.
func InputsFor(method experiments.Method, instances []corpus.Instance) []corpus.Input {
	inputs := make([]corpus.Input, len(instances))
	for i, in := range instances {
		inputs[i] = corpus.Input{Record: slices.Clone(in.Record), Reference: slices.Clone(in.Reference), Level: in.Level}
		if method.NeedsReferenceRecord {
			inputs[i].ReferenceRecord = slices.Clone(in.ReferenceRecord)
		}
	}
	return inputs
}

// AtLevel returns instances that ask for a level. An empty one leaves them their own.
func AtLevel(instances []corpus.Instance, level corpus.Level) []corpus.Instance {
	if level == "" {
		return instances
	}
	instances = slices.Clone(instances)
	for i := range instances {
		instances[i].Level = level
	}
	return instances
}

// generate returns a system's outputs, if it gave one for each input.
func generate(ctx context.Context, g experiments.Generator, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs, err := g.Generate(ctx, inputs)
	// A system that stops early without saying so must not pass for complete.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return accept(outputs, len(inputs))
}

// accept checks the number of a system's outputs, and splits them into tokens
// as if they had been read from a file.
func accept(outputs []corpus.Sentence, inputs int) ([]corpus.Sentence, error) {
	if len(outputs) != inputs {
		return nil, countError(len(outputs), inputs)
	}
	accepted := make([]corpus.Sentence, len(outputs))
	for i, sentence := range outputs {
		accepted[i] = corpus.Fields(sentence.String())
	}
	return accepted, nil
}

func countError(outputs, inputs int) error {
	return fmt.Errorf("got %d outputs for %d inputs", outputs, inputs)
}
