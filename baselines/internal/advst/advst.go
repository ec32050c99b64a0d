// Package advst is Adversarial Style Transfer (Logeswaran et al., 2018) as section
// 6.1 adapts it: reconstruction and back-translation, plus a discriminator that the
// model must convince that its transfers describe their records.
package advst

import (
	"context"
	"errors"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = manipulation.Method("advst", "Adversarial Style Transfer: back-translation and a discriminator.",
	func() experiments.System { return &system{manipulation.DefaultStyleTransfer(1), 0.5} })

type system struct {
	manipulation.StyleTransfer
	// Adversarial is that loss's weight against reconstruction.
	Adversarial float32 `json:"adversarial"`
}

func (s system) Validate() error {
	return errors.Join(s.StyleTransfer.Validate(), train.Within("adversarial", s.Adversarial, 0, 1000))
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, func(m *manipulation.Model) manipulation.Objective { return s.newObjective(m, env.Seed) })
}

// An objective trains the model and the discriminator in turn.
type objective struct {
	system
	translator manipulation.Translator
	loss       manipulation.LossGraph
	fooling    *judgement // part of the loss's graph

	discriminator *discriminator
	adam          *nn.Adam
	telling       *judgement
	tellingGraph  *nn.Graph
}

func (s system) newObjective(m *manipulation.Model, seed uint64) *objective {
	o := &objective{system: s, translator: s.NewTranslator(m), loss: m.NewLossGraph(0), tellingGraph: nn.NewGraph(m.Engine)}
	o.discriminator = newDiscriminator(m, s.Width, ^seed)
	o.discriminator.params.MoveTo(m.Engine)
	o.adam = nn.NewAdam(m.Engine, o.discriminator.params, s.Clip)
	o.fooling = o.discriminator.newJudgement(o.loss.Graph, o.loss.States)
	o.telling = o.discriminator.newJudgement(o.tellingGraph, o.loss.States)
	return o
}

func (o *objective) Backpropagate(u manipulation.Update) (float64, error) {
	return o.translator.BothWays(u, func(t manipulation.Translations) (float64, error) {
		loss, err := o.trainModel(t)
		if err != nil {
			return 0, err
		}
		return loss, o.trainDiscriminator(t, u.Rate)
	})
}

func (o *objective) trainModel(t manipulation.Translations) (float64, error) {
	o.loss.Set(t.References, slices.Concat(t.Reconstructions, t.Transfers, t.Returns), t.Seed)
	o.fooling.reset()
	n := len(t.Transfers)
	for i, transfer := range t.Transfers {
		o.fooling.add(o.loss.Inputs.Spans[n+i], transfer.Record, genuine, o.Adversarial*t.Reconstructions[i].Weight)
	}
	return o.loss.Graph.Loss(t.Seed)
}

// trainDiscriminator uses the states that trainModel left.
func (o *objective) trainDiscriminator(t manipulation.Translations, rate float64) error {
	o.telling.reset()
	n, rows := len(t.Transfers), o.loss.Inputs.Spans
	share := 1 / float32(n)
	for i, transfer := range t.Transfers {
		o.telling.add(rows[i], t.Reconstructions[i].Record, genuine, share)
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
