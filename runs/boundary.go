package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
)

// newEnv returns all that a method may learn from. Every system's data passes through
// here and through [InputsFor].
func newEnv(method experiments.Method, data *corpus.Dataset, res experiments.Resources, c *curves) *experiments.Env {
	train := data.Train
	switch {
	case method.Unsupervised:
		train = slices.Clone(train)
		for i := range train {
			train[i].Sentence, train[i].Answers = nil, nil
		}
	case slices.ContainsFunc(train, func(in corpus.Instance) bool { return len(in.Answers) > 1 }):
		train = pairsOf(data)
	}
	return &experiments.Env{
		Resources: res, Dataset: data.Name, Task: data.Task, Train: train, Labels: data.Labels, Goals: data.Goals, Language: data.Language,
		Precision: experiments.Float32, Plot: c.plot,
	}
}

// pairsOf returns a training instance for each answer.
func pairsOf(data *corpus.Dataset) (pairs []corpus.Instance) {
	reader := readerOf(data)
	for _, in := range data.Train {
		answers := in.Answers
		in.Answers = answers[:min(len(answers), 1):min(len(answers), 1)]
		pairs = append(pairs, in)
		for i := 1; i < len(answers); i++ {
			in.Sentence, in.Answers = reader.Read(in, corpus.Fields(answers[i])), []string{answers[i]}
			pairs = append(pairs, in)
		}
	}
	return pairs
}

// InputsFor returns what a method may see of some instances. They are copies, so
// that a system which edits a reference in place cannot change how it is scored.
func InputsFor(method experiments.Method, instances []corpus.Instance) []corpus.Input {
	inputs := make([]corpus.Input, len(instances))
	for i, in := range instances {
		inputs[i] = corpus.Input{ID: in.ID, Record: slices.Clone(in.Record), Reference: slices.Clone(in.Reference), ReferenceText: in.ReferenceText}
		if !method.IgnoresControl {
			inputs[i].Control = in.Control
		}
		if method.NeedsReferenceRecord {
			inputs[i].ReferenceRecord = slices.Clone(in.ReferenceRecord)
		}
	}
	return inputs
}

// WithControl returns instances that ask for a control. An empty one leaves them their own.
func WithControl(instances []corpus.Instance, level corpus.Control) []corpus.Instance {
	if level == "" {
		return instances
	}
	instances = slices.Clone(instances)
	for i := range instances {
		instances[i].Control = level
	}
	return instances
}

// Generate returns a system's outputs, if it gave one for each input.
func Generate(ctx context.Context, g experiments.Generator, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs, err := g.Generate(ctx, inputs)
	// A system that stops early without saying so must not pass for complete.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return accept(outputs, len(inputs))
}

// accept checks the number of a system's outputs, and splits them at their spaces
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

// human is the reference row. It shows what the judges make of right answers.
var human = spec.Entry{
	Name:     spec.Human,
	Family:   spec.Human,
	Method:   experiments.Method{Name: spec.Human, Summary: "The dataset's own sentences, which show what the scores make of right answers.", Version: 1, Deterministic: true, Tokenized: true},
	Settings: json.RawMessage("{}"),
}

// Answers returns the human sentences of some instances.
func Answers(instances []corpus.Instance) []corpus.Sentence {
	answers := make([]corpus.Sentence, len(instances))
	for i, in := range instances {
		answers[i] = in.Sentence
	}
	return answers
}

// A humanSystem holds the test split's answers.
type humanSystem []corpus.Sentence

func (humanSystem) Estimate(experiments.Size, experiments.Precision) time.Duration {
	return time.Millisecond
}

func (h humanSystem) Fit(context.Context, *experiments.Env) (experiments.Generator, error) {
	return h, nil
}

func (h humanSystem) Generate(context.Context, []corpus.Input) ([]corpus.Sentence, error) {
	return h, nil
}
