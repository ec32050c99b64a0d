package train

import (
	"errors"
	"fmt"
)

// A Schedule gives the learning rate of an update, counted from 0.
type Schedule func(update int) float64

// Triangular rises to a rate over the warm-up, and falls to 0 at the last update.
func Triangular(rate float64, warmup, updates int) Schedule {
	return func(update int) float64 {
		return rate * min(float64(update+1)/float64(warmup), 1-float64(update)/float64(updates))
	}
}

// schedule holds the rate steady through pretraining, so that runs of any length can share that.
func (o Optimizer) schedule(b Budget) Schedule {
	return func(update int) float64 {
		rate := o.LearningRate * min(1, float64(update+1)/float64(o.Warmup+1))
		if b.Anneal {
			rate *= float64(b.Updates-update) / float64(b.Updates-b.Pretrain)
		}
		return rate
	}
}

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

// Within returns an error unless the named setting lies between low and high.
func Within[T int | float32 | float64](name string, value, low, high T) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, low, high)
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
