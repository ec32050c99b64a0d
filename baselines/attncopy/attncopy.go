// Package attncopy is AttnCopy-S2S of section 6.1: the paper's LSTM as a plain
// data-to-text model, which never sees the reference.
package attncopy

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
)

// Method is the baseline.
var Method = experiments.Method{
	Name:        "attncopy",
	Summary:     "AttnCopy-S2S: describes the record, and ignores the reference.",
	Version:     models.Version,
	Accelerated: true,
	New: func() experiments.System {
		s := &system{models.DefaultRecipe()}
		s.IgnoreReference = true
		return s
	},
}

type system struct{ models.Recipe }

// Fit trains on Eq. 2 alone, as its pretraining does.
func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, func(m *models.Model) models.Objective { return models.Joint(m, 1, 0) })
}
