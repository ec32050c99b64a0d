// Package mast is Multi-Attribute Style Transfer (Subramanian et al., 2019) as
// section 6.1 adapts it: the record stands for the attributes, and the model learns
// by reconstruction and back-translation.
package mast

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the baseline.
var Method = manipulation.Method("mast", "Multi-Attribute Style Transfer: reconstruction and back-translation.",
	func() experiments.System { return &system{manipulation.DefaultStyleTransfer(0.1)} })

type system struct{ manipulation.StyleTransfer }

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Train(ctx, env, s.newObjective)
}

type objective struct {
	translator manipulation.Translator
	loss       manipulation.LossGraph
}

func (s system) newObjective(m *manipulation.Model) manipulation.Objective {
	return objective{s.NewTranslator(m), m.NewLossGraph(0)}
}

func (o objective) Backpropagate(u manipulation.Update) (float64, error) {
	return o.translator.BothWays(u, func(t manipulation.Translations) (float64, error) {
		return o.loss.Run(t.References, append(t.Reconstructions, t.Returns...), t.Seed)
	})
}

func (objective) Tensors() []nn.Tensor { return nil }
