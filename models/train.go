package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

// stateFile holds the latest weights, with all that training needs to go on.
const stateFile = "state.safetensors"

const (
	plotEvery = 25               // updates
	saveEvery = 45 * time.Second // the most work that a kill can lose
)

// A trainer updates a model. What it does next depends only on its state and the
// seed, so a resumed run ends as an unbroken one would.
type trainer struct {
	Recipe
	env       *experiments.Env
	model     *Model
	objective Objective
	adam      *nn.Adam
	batches   *nn.Shuffle[corpus.Instance]

	recentLoss nn.Scalar // summed since it was last plotted
	// The best dev score so far, and the number of checkpoints from that one on.
	bestScore, sinceBest nn.Scalar
}

func (r Recipe) newTrainer(env *experiments.Env, newObjective func(*Model) Objective) (*trainer, error) {
	model, err := newModel(r.Network, env)
	if err != nil {
		return nil, err
	}
	return &trainer{
		Recipe: r, env: env, model: model, objective: newObjective(model),
		adam:    nn.NewAdam(model.Engine, model.params, r.Clip),
		batches: nn.NewShuffle(env.Train, r.Batch, env.Seed),
	}, nil
}

func (t *trainer) rate(update int) float64 {
	rate := t.LearningRate * min(1, float64(update+1)/float64(t.Warmup+1))
	if t.Anneal && update >= t.Pretrain {
		rate *= float64(t.Updates-update) / float64(t.Updates-t.Pretrain)
	}
	return rate
}

// update trains on the next batch.
func (t *trainer) update() error {
	n := t.adam.Updates()
	t.model.Engine.SetThreads(t.env.Threads())
	step := Step{Instances: t.batches.Batch(n), Seed: t.env.Seed*0x9e3779b97f4a7c15 + uint64(n), Rate: t.rate(n)}
	loss, err := t.objective.Backpropagate(step)
	if err == nil {
		err = t.adam.Update(step.Rate)
	}
	if err != nil {
		return fmt.Errorf("update %d: %w", n+1, err)
	}
	if t.recentLoss[0] += float32(loss); (n+1)%plotEvery == 0 {
		t.env.Plot("loss", n+1, float64(t.recentLoss[0])/plotEvery)
		t.recentLoss[0] = 0
	}
	return nil
}

// shared returns the state that pretraining hands on.
func (t *trainer) shared() []nn.Tensor {
	return append(t.adam.Tensors(), t.recentLoss.Tensor("recent_loss"))
}

func (t *trainer) state() []nn.Tensor {
	return slices.Concat(t.shared(), t.objective.Tensors(), []nn.Tensor{t.bestScore.Tensor("best_score"), t.sinceBest.Tensor("since_best")})
}

func (t *trainer) save() error { return nn.Save(filepath.Join(t.env.Dir, stateFile), t.state()) }

// run trains up to update last, from saved state if there is any, and calls after
// for each update. Progress is counted from update first.
func (t *trainer) run(ctx context.Context, first, last int, after func(update int) error) error {
	if err := nn.Load(filepath.Join(t.env.Dir, stateFile), t.state()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for saved := time.Now(); t.adam.Updates() < last && !t.outOfPatience(); {
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), t.save())
		}
		if err := t.update(); err != nil {
			return err
		}
		if err := after(t.adam.Updates()); err != nil {
			return err
		}
		t.env.Progress(float64(t.adam.Updates()-first) / float64(last-first))
		if time.Since(saved) > saveEvery {
			if err := t.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	return nil
}

func (t *trainer) outOfPatience() bool { return t.Patience > 0 && int(t.sinceBest[0]) > t.Patience }
