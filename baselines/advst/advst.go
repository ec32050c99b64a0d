// Package advst is Adversarial Style Transfer (Logeswaran et al., 2018) as section
// 6.1 adapts it: reconstruction and back-translation, plus a discriminator that the
// model must convince that its transfers describe their records.
package advst

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = experiments.Method{
	Name:    "advst",
	Summary: "Adversarial Style Transfer: back-translation and a discriminator.",
	Version: models.Version,
	New: func() experiments.System {
		s := &system{Recipe: models.DefaultRecipe(), RoundTrip: models.RoundTrip{BackTranslation: 1, Noise: 0.1}, Adversarial: 0.5}
		s.Copy = false
		return s
	},
}

// passes counts the discriminator as three more examples.
var passes = models.Passes{Encoded: 6, Decoded: 9, Scored: 4, Searched: 2}

type system struct {
	models.Recipe
	models.RoundTrip
	// Adversarial is that loss's weight against reconstruction.
	Adversarial float32 `json:"adversarial"`
}

func (s system) Validate() error {
	return errors.Join(s.Recipe.Validate(), s.Check(), models.Within("adversarial", s.Adversarial, 0, 1000))
}

func (s system) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return s.TimeFor(passes, size, precision)
}

func (s system) Footprint(size experiments.Size) int64 { return s.MemoryFor(passes, size) }

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, func(m *models.Model) models.Objective { return s.newObjective(m, env.Seed) })
}

// An objective trains the model and the discriminator in turn, once each an update.
type objective struct {
	system
	greedy  *models.Searcher
	lesson  models.Lesson
	fooling *trial // part of the lesson's graph

	discriminator *discriminator
	adam          *nn.Adam
	telling       *trial
	tellingGraph  *nn.Graph
}

func (s system) newObjective(m *models.Model, seed uint64) *objective {
	o := &objective{system: s, greedy: m.NewSearcher(models.Decoding{Beam: 1, MaxLength: s.MaxLength}), lesson: m.NewLesson(0), tellingGraph: nn.NewGraph(m.Engine)}
	o.discriminator = newDiscriminator(m, s.Width, ^seed)
	o.adam = nn.NewAdam(m.Engine, o.discriminator.params, s.Clip)
	o.fooling = o.discriminator.newTrial(o.lesson.Graph, o.lesson.States)
	o.telling = o.discriminator.newTrial(o.tellingGraph, o.lesson.States)
	return o
}

func (o *objective) Backpropagate(step models.Step) (float64, error) {
	trips, err := o.Trips(o.greedy, step, true)
	if err != nil {
		return 0, err
	}
	o.lesson.Set(trips.References, slices.Concat(trips.Reconstructions, trips.Transfers, trips.Returns), step.Seed)

	o.fooling.reset()
	o.telling.reset()
	n, rows := len(trips.Transfers), o.lesson.Inputs.Spans
	share := 1 / float32(n)
	for i, transfer := range trips.Transfers {
		o.fooling.add(rows[n+i], transfer.Record, genuine, o.Adversarial*share)
		o.telling.add(rows[i], trips.Reconstructions[i].Record, genuine, share)
		o.telling.add(rows[n+i], transfer.Record, fake, share/2)
		o.telling.add(rows[i], transfer.Record, fake, share/2) // a true sentence with the wrong record
	}

	loss, err := o.lesson.Run()
	if err != nil {
		return 0, err
	}
	o.discriminator.params.ClearGrads() // it must not learn to be fooled
	if err := o.tellingGraph.Run(); err != nil {
		return 0, err
	}
	return loss, o.adam.Update(step.Rate)
}

func (o *objective) Tensors() []nn.Tensor {
	tensors := o.adam.Tensors()
	for i := range tensors {
		tensors[i].Name = "discriminator." + tensors[i].Name
	}
	return tensors
}
