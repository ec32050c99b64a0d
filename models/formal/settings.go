// Package formal holds the controllable encoder-decoder of "Unsupervised Controllable
// Text Formalization" (Jain et al., 2019) and its three phases of training. The
// poster's baselines are built from the same parts.
//
// Comments use the poster's notation: X is the input, Y an output and c the control.
package formal

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Method returns a method that is built on this package. They all have one version.
func Method(name, summary string, defaults func() experiments.System) experiments.Method {
	return experiments.Method{
		Name: name, Summary: summary, New: defaults,
		Version: 1, Needs: experiments.Needs{Task: corpus.Rewrite}, Unsupervised: true, Tokenized: true, Probeable: true,
	}
}

// A Shape is the size of a network.
type Shape struct {
	Embedding int `json:"embedding"`
	// Width is that of the decoder, and of the encoder's two directions together.
	Width   int     `json:"width"`
	Layers  int     `json:"layers"`
	Dropout float32 `json:"dropout"`
	// MaxLength is the most tokens that are read at once. A longer sentence is left out
	// of training, and is rewritten in pieces.
	MaxLength int `json:"max_length"`
}

// DefaultShape suits a laptop. The authors' is 300, 500, 2 layers and 17 tokens.
func DefaultShape() Shape {
	return Shape{Embedding: 64, Width: 96, Layers: 1, Dropout: 0.1, MaxLength: 60}
}

// DefaultOptimizer has the authors' batch.
func DefaultOptimizer() train.Optimizer {
	return train.Optimizer{Batch: 64, LearningRate: 0.006, Warmup: 50, Clip: 5}
}

// Validate refuses sizes that cannot work, or that are far past any real use.
func (s Shape) Validate() error {
	return errors.Join(train.Within("embedding", s.Embedding, 8, 2048), train.Within("width", s.Width, 8, 2048),
		train.Within("layers", s.Layers, 1, 8), train.Within("dropout", s.Dropout, 0, 0.9), train.Within("max_length", s.MaxLength, 2, 256))
}

// Training returns the training instances whose input is short enough.
func (s Shape) Training(env *experiments.Env) (train []corpus.Instance, err error) {
	for _, in := range env.Train {
		if 0 < len(in.Reference) && len(in.Reference) <= s.MaxLength {
			train = append(train, in)
		}
	}
	if train == nil {
		err = errors.New("no training sentence is short enough; raise max_length")
	}
	return train, err
}

// Inputs returns the sentences X of some instances.
func Inputs(instances []corpus.Instance) []corpus.Sentence {
	inputs := make([]corpus.Sentence, len(instances))
	for i, in := range instances {
		inputs[i] = in.Reference
	}
	return inputs
}

// OnePhase is the settings of a network that trains straight through, and keeps its
// last checkpoint.
type OnePhase struct {
	Shape
	train.Optimizer
	Updates int `json:"updates"`
}

// NewOnePhase has the default shape and optimiser.
func NewOnePhase(updates int) OnePhase { return OnePhase{DefaultShape(), DefaultOptimizer(), updates} }

// Validate implements experiments.Validator.
func (p OnePhase) Validate() error {
	return errors.Join(p.Shape.Validate(), p.Optimizer.Validate(), train.Within("updates", p.Updates, 1, train.MaxUpdates))
}

// Train fits a network with these settings.
func (p OnePhase) Train(ctx context.Context, env *experiments.Env, engine *kernel.Engine, params *nn.Params, objective train.Objective) error {
	if err := p.checkMemory(env, p.Batch, 0); err != nil {
		return err
	}
	return train.New(env, engine, params, p.Optimizer, train.Budget{Updates: p.Updates, Anneal: true}, objective).Fit(ctx, nil)
}
