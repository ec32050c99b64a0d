package manipulation

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// newTrainer returns a new model, and its trainer.
func (r Recipe) newTrainer(env *experiments.Env, newObjective func(*Model) Objective) (*Model, *train.Trainer, error) {
	if err := r.footprint(env.Train).Check(env.Device); err != nil {
		return nil, nil, err
	}
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, nil, err
	}
	objective, batches := newObjective(model), train.NewShuffle(env.Train, r.Batch, env.Seed)
	trainer := train.New(env, model.Engine, model.params, r.Optimizer, r.Budget, func(u train.Update) (float64, error) {
		return objective.Backpropagate(Update{u, batches.Batch(u.Number)})
	})
	trainer.Extra = objective.Tensors()
	return model, trainer, nil
}

// Train goes on from pretraining with a system's own objective, and returns the
// checkpoint that scores best on dev.
func (r Recipe) Train(ctx context.Context, env *experiments.Env, newObjective func(*Model) Objective) (experiments.Generator, error) {
	model, trainer, err := r.newTrainer(env, newObjective)
	if err == nil {
		err = trainer.Fit(ctx, model.NewSearcher(r.Decoding))
	}
	if err != nil {
		return nil, err
	}
	return r.Load(ctx, env)
}

// Load implements experiments.Loader.
func (r Recipe) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, err
	}
	return model.NewSearcher(r.Decoding), train.LoadModel(env.Dir, model.params)
}

// pretraining is training with λ = η = 0 (section 6.1), which every system with the
// same network shares.
type pretraining struct {
	Network
	train.Optimizer
	Blocks, Heads, Updates int
	IgnoreReference        bool
}

// Stage implements experiments.Staged.
func (r Recipe) Stage() experiments.Stage {
	if r.Pretrain == 0 {
		return nil
	}
	return pretraining{r.Network, r.Optimizer, r.Blocks, r.Heads, r.Pretrain, r.IgnoreReference}
}

// objective is Eq. 3, or Eq. 2 for a network with no reference to reconstruct.
func (p pretraining) objective(m *Model) Objective {
	if p.IgnoreReference {
		return Joint(m, 1, 0)
	}
	return easedIn{joint{LossGraph: m.NewLossGraph(0)}, p.Updates / 4}
}

func (pretraining) Kind() string { return "models.pretraining" }

func (p pretraining) Build(ctx context.Context, env *experiments.Env) error {
	_, trainer, err := Recipe{Network: p.Network, Optimizer: p.Optimizer, Budget: train.Budget{Updates: p.Updates}}.newTrainer(env, p.objective)
	if err != nil {
		return err
	}
	return trainer.Run(ctx)
}
