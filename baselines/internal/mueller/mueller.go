// Package mueller is the method of "Sequence to Better Sequence" (Mueller, Gifford and
// Jaakkola, 2017): a variational autoencoder whose latent code predicts an outcome, here
// readability, and is moved to raise it.
package mueller

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/models/train"
)

// Method is the system "mueller".
var Method = func() experiments.Method {
	m := formal.Method("mueller", "A variational autoencoder that revises a sentence in its latent space (Mueller et al., 2017).", func() experiments.System {
		s := &system{OnePhase: formal.NewOnePhase(3500), KL: 0.1, Outcome: 1, Invariance: 1}
		// The posterior's own samples lie about √latent from its mean.
		s.Width, s.Latent, s.Radius = 128, 64, 8
		return s
	})
	// Its losses are phased in, so only the last checkpoint is the method.
	m.IgnoresControl, m.IgnoresDev = true, true
	return m
}()

type system struct {
	formal.OnePhase
	Latent int `json:"latent"`
	// The final weights of the losses, beside 1 for reconstruction.
	KL         float32 `json:"kl"`
	Outcome    float32 `json:"outcome"`
	Invariance float32 `json:"invariance"`
	// Radius is how far a revision may go, in standard deviations of the posterior.
	Radius float32 `json:"radius"`
}

func (s system) Validate() error {
	return errors.Join(s.OnePhase.Validate(), train.Within("latent", s.Latent, 2, 2048),
		train.Within("kl", s.KL, 0, 100), train.Within("outcome", s.Outcome, 0, 100),
		train.Within("invariance", s.Invariance, 0, 100), train.Within("radius", s.Radius, 0, 100))
}

func (s system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, err := s.newNetwork(env)
	if err == nil {
		err = s.Train(ctx, env, n.engine, n.params, n.newObjective(env.Seed).backpropagate)
	}
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, env)
}

func (s system) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, err := s.newNetwork(env)
	if err != nil {
		return nil, err
	}
	return n.newReviser(), train.LoadModel(env.Dir, n.params)
}
