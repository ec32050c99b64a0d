// Package advst is Adversarial Style Transfer (Logeswaran et al., 2018) as section
// 6.1 adapts it: reconstruction and back-translation, plus a discriminator that the
// model must convince that its transfers describe their records.
package advst

import (
	"context"
	"errors"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = experiments.Method{
	Name:        "advst",
	Summary:     "Adversarial Style Transfer: back-translation and a discriminator.",
	Version:     models.Version,
	Accelerated: true,
	New:         func() experiments.System { return &system{models.DefaultRoundTrip(1, passes), 0.5} },
}

// passes counts the discriminator as three more examples.
var passes = models.Passes{Encoded: 4, Decoded: 9, Scored: 4, Searched: 2}

type system struct {
	models.RoundTrip
	// Adversarial is that loss's weight against reconstruction.
	Adversarial float32 `json:"adversarial"`
}

func (s system) Validate() error {
	return errors.Join(s.RoundTrip.Validate(), models.Within("adversarial", s.Adversarial, 0, 1000))
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, func(m *models.Model) models.Objective { return s.newObjective(m, env.Seed) })
}

// An objective trains the model and the discriminator in turn.
type objective struct {
	system
	traveller models.Traveller
	lesson    models.Lesson
	fooling   *trial // part of the lesson's graph

	discriminator *discriminator
	adam          *nn.Adam
	telling       *trial
	tellingGraph  *nn.Graph
}

func (s system) newObjective(m *models.Model, seed uint64) *objective {
	o := &objective{system: s, traveller: s.NewTraveller(m), lesson: m.NewLesson(0), tellingGraph: nn.NewGraph(m.Engine)}
	o.discriminator = newDiscriminator(m, s.Width, ^seed)
	o.discriminator.params.MoveTo(m.Engine)
	o.adam = nn.NewAdam(m.Engine, o.discriminator.params, s.Clip)
	o.fooling = o.discriminator.newTrial(o.lesson.Graph, o.lesson.States)
	o.telling = o.discriminator.newTrial(o.tellingGraph, o.lesson.States)
	return o
}

func (o *objective) Backpropagate(step models.Step) (float64, error) {
	return o.traveller.BothWays(step, func(trips models.Trips) (float64, error) {
		loss, err := o.teachModel(trips)
		if err != nil {
			return 0, err
		}
		return loss, o.teachDiscriminator(trips, step.Rate)
	})
}

func (o *objective) teachModel(trips models.Trips) (float64, error) {
	o.lesson.Set(trips.References, slices.Concat(trips.Reconstructions, trips.Transfers, trips.Returns), trips.Seed)
	o.fooling.reset()
	n := len(trips.Transfers)
	for i, transfer := range trips.Transfers {
		o.fooling.add(o.lesson.Inputs.Spans[n+i], transfer.Record, genuine, o.Adversarial*trips.Reconstructions[i].Weight)
	}
	return o.lesson.Run()
}

// teachDiscriminator uses the states that teachModel left.
func (o *objective) teachDiscriminator(trips models.Trips, rate float64) error {
	o.telling.reset()
	n, rows := len(trips.Transfers), o.lesson.Inputs.Spans
	share := 1 / float32(n)
	for i, transfer := range trips.Transfers {
		o.telling.add(rows[i], trips.Reconstructions[i].Record, genuine, share)
		o.telling.add(rows[n+i], transfer.Record, fake, share/2)
		o.telling.add(rows[i], transfer.Record, fake, share/2) // a true sentence with the wrong record
	}
	o.discriminator.params.ClearGrads() // it must not learn to be fooled
	if err := o.tellingGraph.Run(); err != nil {
		return err
	}
	return o.adam.Update(rate)
}

func (o *objective) Tensors() []nn.Tensor {
	tensors := o.adam.Tensors()
	for i := range tensors {
		tensors[i].Name = "discriminator." + tensors[i].Name
	}
	return tensors
}
