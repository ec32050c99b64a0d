package models

import (
	"context"
	"errors"
	"fmt"

	"github.com/ctrltext/ctrltext/experiments"
)

// Version is the version of every method that is built on this package.
const Version = 2

// LSTM is the paper's model with LSTM encoders and decoder.
var LSTM = experiments.Method{
	Name:        "lstm",
	Summary:     "The paper's LSTM: joint attention, gated copying and competing objectives.",
	Version:     Version,
	Accelerated: true,
	New:         func() experiments.System { return new(defaultProposed()) },
}

// Transformer is the paper's model with Transformer encoders and decoder.
var Transformer = experiments.Method{
	Name:        "transformer",
	Summary:     "The paper's Transformer, with or without copying.",
	Version:     Version,
	Accelerated: true,
	New:         func() experiments.System { return defaultTransformer() },
}

// proposed is the method of section 4.
type proposed struct {
	Recipe
	// Lambda weighs content against style: λ in Eq. 4.
	Lambda float32 `json:"lambda"`
	// Coverage weighs the coverage constraint: η in Eq. 6.
	Coverage float32 `json:"coverage"`
}

func defaultProposed() proposed {
	p := proposed{Recipe: DefaultRecipe(), Lambda: 0.2}
	p.Passes = Passes{Encoded: 1, Decoded: 2, Scored: 2}
	return p
}

func (p proposed) Validate() error {
	if p.Coverage > 0 && !p.Copy {
		return errors.New("coverage constrains copying, so it needs copy: true")
	}
	return errors.Join(p.Recipe.Validate(), Within("lambda", p.Lambda, 0, 1), Within("coverage", p.Coverage, 0, 1000))
}

func (p proposed) objective(m *Model) Objective { return Joint(m, p.Lambda, p.Coverage) }

func (p proposed) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return p.Train(ctx, env, p.objective)
}

// proposedTransformer lets specs set the two fields of its Network that an LSTM lacks.
type proposedTransformer struct {
	proposed
	Blocks *int `json:"blocks"`
	Heads  *int `json:"heads"`
}

func defaultTransformer() *proposedTransformer {
	t := &proposedTransformer{proposed: defaultProposed()}
	n := &t.Network
	n.Blocks, n.Heads, n.Copy, n.Dropout = 3, 8, false, 0.1
	t.Blocks, t.Heads = &n.Blocks, &n.Heads
	return t
}

func (t *proposedTransformer) Validate() error {
	n := t.Network
	if n.Heads < 1 || n.Width%n.Heads != 0 {
		return fmt.Errorf("heads is %d, but must divide width, which is %d", n.Heads, n.Width)
	}
	return errors.Join(t.proposed.Validate(), Within("blocks", n.Blocks, 1, 24))
}
