// Package mast is Multi-Attribute Style Transfer (Subramanian et al., 2019) as
// section 6.1 adapts it: the record stands for the attributes, and the model learns
// by reconstruction and back-translation.
package mast

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = experiments.Method{
	Name:    "mast",
	Summary: "Multi-Attribute Style Transfer: reconstruction and back-translation.",
	Version: models.Version,
	New: func() experiments.System {
		s := &system{Recipe: models.DefaultRecipe(), BackTranslation: 0.1}
		s.Copy = false
		return s
	},
}

type system struct {
	models.Recipe
	// BackTranslation is that loss's weight against reconstruction.
	BackTranslation float32 `json:"back_translation"`
}

func (s system) Validate() error {
	return errors.Join(s.Recipe.Validate(), models.Within("back_translation", s.BackTranslation, 0, 1000))
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, s.newObjective)
}

type objective struct {
	system
	roundTrip models.RoundTrip
	lesson    models.Lesson
}

func (s system) newObjective(m *models.Model) models.Objective {
	return objective{s, m.NewRoundTrip(s.MaxLength), m.NewLesson(0)}
}

func (o objective) Backpropagate(step models.Step) (float64, error) {
	trips, err := o.roundTrip.Make(step.Instances, o.BackTranslation)
	if err != nil {
		return 0, err
	}
	o.lesson.Set(trips.References, append(trips.Reconstructions, trips.Returns...), step.Seed)
	return o.lesson.Run()
}

func (objective) Tensors() []nn.Tensor { return nil }
