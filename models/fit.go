package models

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

// newLoop returns a new model, and the loop that trains it on an objective.
func (r Recipe) newLoop(env *experiments.Env, newObjective func(*Model) Objective) (*Model, *Loop, error) {
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, nil, err
	}
	objective, batches := newObjective(model), nn.NewShuffle(env.Train, r.Batch, env.Seed)
	return model, &Loop{
		Optimizer: r.Optimizer, Budget: r.Budget, Env: env, Engine: model.Engine, Params: model.params, Extra: objective.Tensors(),
		Backpropagate: func(update int, seed uint64, rate float64) (float64, error) {
			return objective.Backpropagate(Step{batches.Batch(update), seed, rate, update})
		},
	}, nil
}

// Train goes on from pretraining with a system's own objective, and returns the
// checkpoint that scores best on dev.
func (r Recipe) Train(ctx context.Context, env *experiments.Env, newObjective func(*Model) Objective) (experiments.Generator, error) {
	return TrainOnce(ctx, env, r, func() error {
		model, loop, err := r.newLoop(env, newObjective)
		if err != nil {
			return err
		}
		loop.Writer = model.NewSearcher(r.Decoding)
		return loop.Train(ctx)
	})
}

// Load implements experiments.Loader.
func (r Recipe) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, err
	}
	return model.NewSearcher(r.Decoding), LoadTrained(env.Dir, model.params)
}

// pretraining is training with λ = η = 0 (section 6.1), which every system with the
// same network shares.
type pretraining struct {
	Network
	Optimizer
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

func (p pretraining) recipe() Recipe {
	return Recipe{Network: p.Network, Optimizer: p.Optimizer, Budget: Budget{Pretrain: p.Updates}, Passes: onePass}
}

// objective is Eq. 3, or Eq. 2 for a network with no reference to reconstruct.
func (p pretraining) objective(m *Model) Objective {
	if p.IgnoreReference {
		return Joint(m, 1, 0)
	}
	return easedIn{joint{Lesson: m.NewLesson(0)}, p.Updates / 4}
}

func (p pretraining) Build(ctx context.Context, env *experiments.Env) error {
	_, loop, err := p.recipe().newLoop(env, p.objective)
	if err != nil {
		return err
	}
	return loop.BuildStage(ctx)
}
