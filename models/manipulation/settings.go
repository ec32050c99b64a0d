// Package manipulation holds the networks of "Toward Controllable Text Content
// Manipulation", their objectives, their training and their decoding. The neural
// baselines are built from the same parts.
package manipulation

import (
	"errors"
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// A Recipe is the settings that all neural systems have.
type Recipe struct {
	Network
	train.Optimizer
	train.Budget
	Decoding
}

// DefaultRecipe is the paper's LSTM at a third of its width, with a budget that
// suits a laptop. Every neural system starts from it, so that all get the same.
func DefaultRecipe() Recipe {
	return Recipe{
		Network:   Network{Width: 128, Dropout: 0.2, Copy: true, Mask: MaskOwn},
		Optimizer: train.Optimizer{Batch: 32, LearningRate: 0.003, Warmup: 50, Clip: 15},
		Budget:    train.Budget{Updates: 1500, Pretrain: 600, Anneal: true, CheckEvery: 100},
		Decoding:  Decoding{Beam: 5},
	}
}

// Network describes the model of section 4.1.
type Network struct {
	// Width is the size of embeddings and hidden states.
	Width   int     `json:"width"`
	Dropout float32 `json:"dropout"`
	// Noise is the largest share of a reference's words that training replaces with others.
	// Any noise also leaves some examples with only their record, or only their reference.
	Noise float64 `json:"noise"`
	// Copy adds the gated copy path of Eq. 1.
	Copy bool `json:"copy"`
	// Mask says which words a model that copies cannot generate.
	Mask Mask `json:"mask"`
	// ShuffleTuples hides the order of each record, which may be that of its human sentence.
	ShuffleTuples bool `json:"shuffle_tuples,omitzero"`

	// The rest is decided by the method, not by a spec.
	Blocks, Heads   int  `json:"-"` // of a Transformer; an LSTM has none
	IgnoreReference bool `json:"-"`
}

// A Mask is a way to stop values leaking from the generator (section 4.3).
type Mask string

// The masks.
const (
	MaskOwn  Mask = "own"  // the values of the instance's record, as in the paper
	MaskAll  Mask = "all"  // every value seen in training, as in the authors' code
	MaskNone Mask = "none" // nothing
)

// Decoding describes beam search.
type Decoding struct {
	Beam int `json:"beam"`
	// MaxLength is the most tokens in an output. Left at 0, it follows the data.
	MaxLength int `json:"max_length"`
}

const (
	usualLength = 50 // the paper's
	mostLength  = corpus.MaxTokens * 5 / 4
)

// SizeFor implements experiments.Sizer. An output may add clauses to a long reference, so it gets a quarter more.
func (d *Decoding) SizeFor(size experiments.Size) {
	if d.MaxLength > 0 {
		return
	}
	if d.MaxLength = usualLength; size.LongSentence > usualLength {
		d.MaxLength = size.LongSentence * 5 / 4
	}
}

// Validate refuses settings that cannot work, or that are far past any real use.
func (r Recipe) Validate() error {
	var mask error
	if r.Mask != MaskOwn && r.Mask != MaskAll && r.Mask != MaskNone {
		mask = fmt.Errorf("mask is %q, but must be own, all or none", r.Mask)
	}
	return errors.Join(mask, r.Optimizer.Validate(), r.Budget.Validate(),
		train.Within("width", r.Width, 8, 2048), train.Within("dropout", r.Dropout, 0, 0.9), train.Within("noise", r.Noise, 0, 1),
		train.Within("beam", r.Beam, 1, 32), train.Within("max_length", r.MaxLength, 0, mostLength),
	)
}
