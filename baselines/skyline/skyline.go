// Package skyline is the poster's supervised system: an encoder-decoder that learns from
// human rewritings, which the other systems never see.
package skyline

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the system "skyline".
var Method = experiments.Method{
	Name:    "skyline",
	Summary: "Supervised sequence-to-sequence formalization, with the network of with-predictor.",
	Version: formal.Version,
	// Checkpoints are scored by their control too, and this system has none.
	IgnoresDev: true,
	New: func() experiments.System {
		s := &system{formal.NewOnePhase(600)}
		s.Dropout = 0.3
		return s
	},
}

type system struct{ formal.OnePhase }

func (s system) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return s.TimeFor(s.Updates*s.Batch, 0.4, size, precision)
}

// untrained returns a network, and the examples that it is to learn.
func (s system) untrained(env *experiments.Env) (*formal.Network, []formal.Example, error) {
	train, err := s.Training(env)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(train, func(in corpus.Instance) bool { return len(in.Sentence) == 0 }) {
		return nil, nil, errors.New("skyline learns from human rewritings, which this dataset lacks; give it datasets: simplification")
	}
	var examples []formal.Example
	// Each answer counts once, so that its rare words stay unknown, as they are in new text.
	var answers []corpus.Sentence
	for _, in := range train {
		examples, answers = append(examples, formal.Example{X: in.Reference, Y: in.Sentence}), append(answers, in.Sentence)
	}
	n, err := s.NewNetwork(env, formal.NewVocabulary(slices.CompactFunc(answers, slices.Equal)))
	return n, examples, err
}

func (s system) train(ctx context.Context, env *experiments.Env) error {
	n, examples, err := s.untrained(env)
	if err != nil {
		return err
	}
	return s.Train(ctx, models.Loop{Env: env, Engine: n.Engine, Params: n.Params, Backpropagate: n.Teaching(nn.NewShuffle(examples, s.Batch, env.Seed))})
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return models.TrainOnce(ctx, env, s, func() error { return s.train(ctx, env) })
}

func (s system) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, _, err := s.untrained(env)
	if err != nil {
		return nil, err
	}
	return uncontrolled{n.NewWriter(s.MaxLength)}, models.LoadTrained(env.Dir, n.Params)
}

// uncontrolled ignores levels, which the network has never read.
type uncontrolled struct{ *formal.Writer }

func (u uncontrolled) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i].Level = ""
	}
	return u.Writer.Generate(ctx, inputs)
}
