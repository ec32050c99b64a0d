// Package mast is Multi-Attribute Style Transfer (Subramanian et al., 2019) as
// section 6.1 adapts it: the record stands for the attributes, and the model learns
// by reconstruction and back-translation.
package mast

import (
	"context"
	"errors"
	"time"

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
		s := &system{Recipe: models.DefaultRecipe(), RoundTrip: models.RoundTrip{BackTranslation: 0.1, Noise: 0.1}}
		s.Copy = false
		return s
	},
}

var passes = models.Passes{Encoded: 4, Decoded: 4, Scored: 4, Searched: 2}

type system struct {
	models.Recipe
	models.RoundTrip
}

func (s system) Validate() error {
	return errors.Join(s.Recipe.Validate(), s.Check())
}

func (s system) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return s.TimeFor(passes, size, precision)
}

func (s system) Footprint(size experiments.Size) int64 { return s.MemoryFor(passes, size) }

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, s.newObjective)
}

type objective struct {
	system
	greedy *models.Searcher
	lesson models.Lesson
}

func (s system) newObjective(m *models.Model) models.Objective {
	return objective{s, m.NewSearcher(models.Decoding{Beam: 1, MaxLength: s.MaxLength}), m.NewLesson(0)}
}

func (o objective) Backpropagate(step models.Step) (float64, error) {
	trips, err := o.Trips(o.greedy, step, false)
	if err != nil {
		return 0, err
	}
	o.lesson.Set(trips.References, append(trips.Reconstructions, trips.Returns...), step.Seed)
	return o.lesson.Run()
}

func (objective) Tensors() []nn.Tensor { return nil }
