// Package models holds the networks of "Toward Controllable Text Content
// Manipulation", their objectives, their training and their decoding. The neural
// baselines are built from the same parts.
package models

import (
	"errors"
	"fmt"
)

// A Recipe is the settings that all neural systems have.
type Recipe struct {
	Network
	Optimizer
	Budget
	Decoding
	// Passes is the work of the method's objective, for estimates.
	Passes Passes `json:"-"`
}

// DefaultRecipe is the paper's LSTM at a third of its width, with a budget that
// suits a laptop. Every neural system starts from it, so that all get the same.
func DefaultRecipe() Recipe {
	return Recipe{
		Network:   Network{Width: 128, Dropout: 0.2, Copy: true, Mask: MaskOwn},
		Optimizer: Optimizer{Batch: 32, LearningRate: 0.003, Warmup: 50, Clip: 15},
		Budget:    Budget{Updates: 1500, Pretrain: 600, Anneal: true, CheckEvery: 100},
		Decoding:  Decoding{Beam: 5, MaxLength: 50},
		Passes:    onePass,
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

// Optimizer describes one update.
type Optimizer struct {
	Batch        int     `json:"batch"`
	LearningRate float64 `json:"learning_rate"`
	// Warmup is the number of updates over which the rate rises from 0.
	Warmup int `json:"warmup"`
	// Clip is the largest norm of a gradient.
	Clip float64 `json:"clip"`
}

// Budget says how long training lasts.
type Budget struct {
	// Updates counts all updates, those of pretraining included.
	Updates int `json:"updates"`
	// Pretrain is the number of updates on Eq. 3 alone.
	Pretrain int `json:"pretrain"`
	// Anneal lowers the rate linearly to 0 over the updates after pretraining.
	Anneal bool `json:"anneal"`
	// CheckEvery is the number of updates between checkpoints scored on dev.
	CheckEvery int `json:"check_every"`
	// Patience ends training after that many checkpoints without a better one; 0 never does.
	Patience int `json:"patience"`
}

// Decoding describes beam search.
type Decoding struct {
	Beam      int `json:"beam"`
	MaxLength int `json:"max_length"`
}

// Within returns an error unless the named setting lies between low and high.
func Within[T int | float32 | float64](name string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, low, high)
}

// Validate refuses settings that cannot work, or that are far past any real use.
func (r Recipe) Validate() error {
	var mask error
	if r.Mask != MaskOwn && r.Mask != MaskAll && r.Mask != MaskNone {
		mask = fmt.Errorf("mask is %q, but must be own, all or none", r.Mask)
	}
	return errors.Join(mask, r.Optimizer.Validate(), r.Budget.Validate(),
		Within("width", r.Width, 8, 2048), Within("dropout", r.Dropout, 0, 0.9), Within("noise", r.Noise, 0, 1),
		Within("beam", r.Beam, 1, 32), Within("max_length", r.MaxLength, 1, 256),
	)
}

// MaxUpdates bounds every budget.
const MaxUpdates = 10_000_000

// Validate checks one part of a recipe.
func (o Optimizer) Validate() error {
	return errors.Join(Within("batch", o.Batch, 1, 1024), Within("learning_rate", o.LearningRate, 1e-8, 10),
		Within("warmup", o.Warmup, 0, MaxUpdates), Within("clip", o.Clip, 1e-3, 1e9))
}

// Validate checks one part of a recipe.
func (b Budget) Validate() error {
	return errors.Join(Within("updates", b.Updates, 1, MaxUpdates), Within("pretrain, which is part of updates,", b.Pretrain, 0, b.Updates-1),
		Within("check_every", b.CheckEvery, 1, MaxUpdates), Within("patience", b.Patience, 0, MaxUpdates))
}
