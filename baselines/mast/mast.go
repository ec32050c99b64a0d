// Package mast is Multi-Attribute Style Transfer (Subramanian et al., 2019) as
// section 6.1 adapts it: the record stands for the attributes, and the model learns
// by reconstruction and back-translation.
package mast

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = experiments.Method{
	Name:        "mast",
	Summary:     "Multi-Attribute Style Transfer: reconstruction and back-translation.",
	Version:     models.Version,
	Accelerated: true,
	New:         func() experiments.System { return &system{models.DefaultRoundTrip(0.1, passes)} },
}

var passes = models.Passes{Encoded: 4, Decoded: 4, Scored: 4, Searched: 2}

type system struct{ models.RoundTrip }

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, s.newObjective)
}

type objective struct {
	traveller models.Traveller
	lesson    models.Lesson
}

func (s system) newObjective(m *models.Model) models.Objective {
	return objective{s.NewTraveller(m), m.NewLesson(0)}
}

func (o objective) Backpropagate(step models.Step) (float64, error) {
	return o.traveller.BothWays(step, func(trips models.Trips) (float64, error) {
		o.lesson.Set(trips.References, append(trips.Reconstructions, trips.Returns...), trips.Seed)
		return o.lesson.Run()
	})
}

func (objective) Tensors() []nn.Tensor { return nil }
