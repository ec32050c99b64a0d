// Package skyline is the poster's supervised system: an encoder-decoder that learns from
// human rewritings, which the other systems never see.
package skyline

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/models/train"
)

// Method is the system "skyline".
var Method = func() experiments.Method {
	m := formal.Method("skyline", "Supervised sequence-to-sequence formalization, with the network of with-predictor.", func() experiments.System {
		s := &system{formal.NewOnePhase(600)}
		s.Dropout = 0.3
		return s
	})
	// Checkpoints are scored by their control too, and this system has none.
	m.Unsupervised, m.Needs.Pairs, m.IgnoresControl, m.IgnoresDev = false, true, true, true
	return m
}()

type system struct{ formal.OnePhase }

// Departures implements experiments.Variant.
func (system) Departures() []string {
	return []string{"the network copies words of its input, reads it place by place, and is given each word's length"}
}

// untrained returns a network, and the examples that it is to learn.
func (s system) untrained(env *experiments.Env) (*formal.Network, []formal.Example, error) {
	instances, err := s.Training(env)
	if err != nil {
		return nil, nil, err
	}
	var examples []formal.Example
	// Each answer counts once, so that its rare words stay unknown, as they are in new text.
	var answers []corpus.Sentence
	for _, in := range instances {
		examples, answers = append(examples, formal.Example{X: in.Reference, Y: in.Sentence}), append(answers, in.Sentence)
	}
	n, err := s.NewNetwork(env, formal.NewVocabulary(slices.CompactFunc(answers, slices.Equal)), formal.Additions{})
	return n, examples, err
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, examples, err := s.untrained(env)
	if err == nil {
		err = s.Train(ctx, env, n.Engine, n.Params, n.Likelihood(train.NewShuffle(examples, s.Batch, env.Seed)))
	}
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, env)
}

func (s system) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, _, err := s.untrained(env)
	if err != nil {
		return nil, err
	}
	return n.NewWriter(s.MaxLength), train.LoadModel(env.Dir, n.Params)
}
