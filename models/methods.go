package models

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

// Version is the version of every method that is built on this package.
const Version = 1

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

var jointPasses = Passes{Encoded: 1, Decoded: 2, Scored: 2}

func defaultProposed() proposed { return proposed{Recipe: DefaultRecipe(), Lambda: 0.2} }

func (p proposed) Validate() error {
	if p.Coverage > 0 && !p.Copy {
		return errors.New("coverage constrains copying, so it needs copy: true")
	}
	return errors.Join(p.Recipe.Validate(), Within("lambda", p.Lambda, 0, 1), Within("coverage", p.Coverage, 0, 1000))
}

func (p proposed) objective(m *Model) Objective { return Joint(m, p.Lambda, p.Coverage) }

func (p proposed) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return p.TimeFor(jointPasses, size, precision)
}

func (p proposed) Footprint(size experiments.Size) int64 { return p.MemoryFor(jointPasses, size) }

func (p proposed) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return p.Train(ctx, env, p.objective)
}

type proposedTransformer struct {
	proposed
	Blocks int `json:"blocks"`
	Heads  int `json:"heads"`
}

func defaultTransformer() *proposedTransformer {
	t := &proposedTransformer{proposed: defaultProposed(), Blocks: 3, Heads: 8}
	t.Copy, t.Dropout = false, 0.1
	return t
}

func (t proposedTransformer) resolved() proposed {
	t.Network.Blocks, t.Network.Heads = t.Blocks, t.Heads
	return t.proposed
}

func (t proposedTransformer) Validate() error {
	if t.Heads < 1 || t.Width%t.Heads != 0 {
		return fmt.Errorf("heads is %d, but must divide width, which is %d", t.Heads, t.Width)
	}
	return errors.Join(t.proposed.Validate(), Within("blocks", t.Blocks, 1, 24))
}

func (t proposedTransformer) Stage() experiments.Stage { return t.resolved().Stage() }

func (t proposedTransformer) Load(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return t.resolved().Load(ctx, env)
}

func (t proposedTransformer) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return t.resolved().TimeFor(jointPasses, size, precision)
}

func (t proposedTransformer) Footprint(size experiments.Size) int64 {
	return t.resolved().MemoryFor(jointPasses, size)
}

func (t proposedTransformer) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return t.resolved().Fit(ctx, env)
}
