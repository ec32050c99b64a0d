package models

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

// The best checkpoint on dev so far becomes the model when training ends.
const (
	bestFile    = "best.safetensors"
	weightsFile = "model.safetensors"
)

// Train goes on from pretraining with a system's own objective, and returns the
// checkpoint that scores best on dev.
func (r Recipe) Train(ctx context.Context, env *experiments.Env, newObjective func(*Model) Objective) (experiments.Generator, error) {
	_, err := os.Stat(filepath.Join(env.Dir, weightsFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = r.train(ctx, env, newObjective)
	}
	if err != nil {
		return nil, err
	}
	// The optimiser's state is most of a run's disk space, and is needed no more.
	if err := os.RemoveAll(filepath.Join(env.Dir, stateFile)); err != nil {
		return nil, err
	}
	return r.Load(ctx, env)
}

func (r Recipe) train(ctx context.Context, env *experiments.Env, newObjective func(*Model) Objective) error {
	t, err := r.newTrainer(env, newObjective)
	if err != nil {
		return err
	}
	if r.Pretrain > 0 {
		if err := nn.Load(filepath.Join(env.StageDir, stateFile), t.shared()); err != nil {
			return err
		}
	}
	searcher, chosen := t.model.NewSearcher(r.Decoding), filepath.Join(env.Dir, bestFile)
	err = t.run(ctx, r.Pretrain, r.Updates, func(update int) error {
		if (update-r.Pretrain)%r.CheckEvery != 0 && update != r.Updates {
			return nil
		}
		t.model.Engine.Recycle()
		outputs, err := searcher.Generate(ctx, env.Dev.Inputs())
		t.model.Engine.Recycle()
		if err != nil {
			return err
		}
		score, err := env.Dev.Score(ctx, update, outputs)
		if err != nil {
			return err
		}
		if t.sinceBest[0] > 0 && float32(score) <= t.bestScore[0] {
			t.sinceBest[0]++
			return nil
		}
		t.bestScore[0], t.sinceBest[0] = float32(score), 1
		return nn.Save(chosen, t.model.params.Tensors())
	})
	if err != nil {
		return err
	}
	return os.Rename(chosen, filepath.Join(env.Dir, weightsFile))
}

// Load implements experiments.Loader.
func (r Recipe) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, err
	}
	return model.NewSearcher(r.Decoding), nn.Load(filepath.Join(env.Dir, weightsFile), model.params.Tensors())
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

func (p pretraining) recipe() Recipe { return Recipe{Network: p.Network, Optimizer: p.Optimizer} }

// objective is Eq. 3, or Eq. 2 for a network with no reference to reconstruct.
func (p pretraining) objective(m *Model) Objective {
	if p.IgnoreReference {
		return Joint(m, 1, 0)
	}
	return Joint(m, 0, 0)
}

func (p pretraining) Build(ctx context.Context, env *experiments.Env) error {
	t, err := p.recipe().newTrainer(env, p.objective)
	if err != nil {
		return err
	}
	if err := t.run(ctx, 0, p.Updates, func(int) error { return nil }); err != nil {
		return err
	}
	return t.save()
}
