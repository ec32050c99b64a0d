// Package attncopy is AttnCopy-S2S of section 6.1: the paper's LSTM as a plain
// data-to-text model, which never sees the reference.
package attncopy

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
)

// Method is the baseline.
var Method = manipulation.Method("attncopy", "AttnCopy-S2S: describes the record, and ignores the reference.", func() experiments.System {
	s := &system{manipulation.DefaultRecipe()}
	s.IgnoreReference = true
	return s
})

type system struct{ manipulation.Recipe }

// Fit trains on Eq. 2 alone, as its pretraining does.
func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, func(m *manipulation.Model) manipulation.Objective { return manipulation.Joint(m, 1, 0) })
}
