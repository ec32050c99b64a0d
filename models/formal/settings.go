// Package formal holds the controllable encoder-decoder of "Unsupervised Controllable
// Text Formalization" (Jain et al., 2019) and its three phases of training. The
// poster's baselines are built from the same parts.
//
// Comments use the poster's notation: X is the input, Y an output and c the control.
package formal

import (
	"context"
	"errors"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/reward"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Version is the version of every method that is built on this package.
const Version = 1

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
func DefaultOptimizer() models.Optimizer {
	return models.Optimizer{Batch: 64, LearningRate: 0.006, Warmup: 50, Clip: 5}
}

// Validate refuses sizes that cannot work, or that are far past any real use.
func (s Shape) Validate() error {
	return errors.Join(models.Within("embedding", s.Embedding, 8, 2048), models.Within("width", s.Width, 8, 2048),
		models.Within("layers", s.Layers, 1, 8), models.Within("dropout", s.Dropout, 0, 0.9), models.Within("max_length", s.MaxLength, 2, 256))
}

// TimeFor estimates the training on some sentences, of whose words a share is generated.
func (s Shape) TimeFor(sentences int, generated float64, size experiments.Size, precision experiments.Precision) time.Duration {
	width := float64(s.Width)
	weights := (8*float64(s.Layers)+8)*width*width + 5*width*float64(s.Embedding) + generated*width*float64(size.Words)/2
	flop := 6 * weights * float64(sentences) * (min(size.SentenceLength, float64(s.MaxLength)) + 1)
	// The work between the products counts for more in a narrow network.
	return nn.TimeFor(flop, precision == experiments.BFloat16) + nn.TimeFor(flop*(1+215/width), true)
}

// NewEngine returns the engine of a run, if its dataset is one of formalization.
func NewEngine(env *experiments.Env) (*kernel.Engine, error) {
	if env.Language == nil {
		return nil, reward.ErrNoLanguage
	}
	return models.NewEngine(env)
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
	models.Optimizer
	Updates int `json:"updates"`
}

// NewOnePhase has the default shape and optimiser.
func NewOnePhase(updates int) OnePhase { return OnePhase{DefaultShape(), DefaultOptimizer(), updates} }

// Validate implements experiments.Validator.
func (p OnePhase) Validate() error {
	return errors.Join(p.Shape.Validate(), p.Optimizer.Validate(), models.Within("updates", p.Updates, 1, models.MaxUpdates))
}

// Train completes a loop with these settings, and runs it.
func (p OnePhase) Train(ctx context.Context, loop models.Loop) error {
	loop.Optimizer, loop.Budget = p.Optimizer, models.Budget{Updates: p.Updates, Anneal: true}
	return loop.Train(ctx)
}
