package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

const (
	// stateFile holds the latest weights, with all that training needs to go on.
	stateFile = "state.safetensors"
	// The best checkpoint on dev so far becomes the model when training ends.
	bestFile    = "best.safetensors"
	weightsFile = "model.safetensors"
)

const plotEvery = 25 // updates

// A Loop trains any network. What it does next depends only on its state and the
// seed, so a resumed run ends as an unbroken one would.
type Loop struct {
	Optimizer
	Budget
	Env    *experiments.Env
	Engine *kernel.Engine
	Params *nn.Params
	// Backpropagate adds the gradient of an update, counted from 0, to Params. The seed
	// is the update's own.
	Backpropagate func(update int, seed uint64, rate float64) (loss float64, err error)
	// Extra is whatever else it carries from one update to the next.
	Extra []nn.Tensor
	// Writer answers the dev inputs. If it is nil, the last checkpoint is kept.
	Writer experiments.Generator

	adam       *nn.Adam
	recentLoss nn.Scalar // summed since it was last plotted
	// The best dev score so far, and the number of checkpoints from that one on.
	bestScore, sinceBest nn.Scalar
}

// TrainOnce calls train, which should end in Loop.Train, unless env.Dir holds its result.
// It returns what system then loads.
func TrainOnce(ctx context.Context, env *experiments.Env, system experiments.Loader, train func() error) (experiments.Generator, error) {
	_, err := os.Stat(filepath.Join(env.Dir, weightsFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = train()
	}
	if err != nil {
		return nil, err
	}
	// The optimiser's state is most of a run's disk space, and is needed no more.
	if err := os.RemoveAll(filepath.Join(env.Dir, stateFile)); err != nil {
		return nil, err
	}
	return system.Load(ctx, env)
}

// LoadTrained reads the weights that Loop.Train chose.
func LoadTrained(dir string, params *nn.Params) error {
	return nn.Load(filepath.Join(dir, weightsFile), params.Tensors())
}

// LoadPretrained reads the weights that Loop.BuildStage left.
func LoadPretrained(stageDir string, params *nn.Params) error {
	return nn.Load(filepath.Join(stageDir, stateFile), params.Tensors())
}

// BuildStage makes the updates of pretraining, and leaves them for Train.
func (l *Loop) BuildStage(ctx context.Context) error {
	l.adam = nn.NewAdam(l.Engine, l.Params, l.Clip)
	if err := l.run(ctx, 0, l.Pretrain, func(int) error { return nil }); err != nil {
		return err
	}
	return l.save()
}

// Train goes on from any pretraining, and keeps the checkpoint that scores best on dev.
func (l *Loop) Train(ctx context.Context) error {
	l.adam = nn.NewAdam(l.Engine, l.Params, l.Clip)
	if l.Pretrain > 0 {
		if err := nn.Load(filepath.Join(l.Env.StageDir, stateFile), l.shared()); err != nil {
			return err
		}
	}
	err := l.run(ctx, l.Pretrain, l.Updates, func(update int) error {
		if update != l.Updates && (l.Writer == nil || (update-l.Pretrain)%l.CheckEvery != 0) {
			return nil
		}
		return l.checkpoint(ctx, update)
	})
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(l.Env.Dir, bestFile), filepath.Join(l.Env.Dir, weightsFile))
}

func (l *Loop) checkpoint(ctx context.Context, update int) error {
	if l.Writer != nil {
		l.Engine.Recycle()
		outputs, err := l.Writer.Generate(ctx, l.Env.Dev.Inputs())
		l.Engine.Recycle()
		if err != nil {
			return err
		}
		score, err := l.Env.Dev.Score(ctx, update, outputs)
		if err != nil {
			return err
		}
		if l.sinceBest[0] > 0 && float32(score) <= l.bestScore[0] {
			l.sinceBest[0]++
			return nil
		}
		l.bestScore[0], l.sinceBest[0] = float32(score), 1
	}
	return nn.Save(filepath.Join(l.Env.Dir, bestFile), l.Params.Tensors())
}

func (l *Loop) rate(update int) float64 {
	rate := l.LearningRate * min(1, float64(update+1)/float64(l.Warmup+1))
	if l.Anneal && update >= l.Pretrain {
		rate *= float64(l.Updates-update) / float64(l.Updates-l.Pretrain)
	}
	return rate
}

// update trains on the next batch.
func (l *Loop) update() error {
	n := l.adam.Updates()
	l.Engine.SetThreads(l.Env.Threads())
	loss, err := l.Backpropagate(n, l.Env.Seed*0x9e3779b97f4a7c15+uint64(n), l.rate(n))
	if err == nil {
		err = l.adam.Update(l.rate(n))
	}
	if err != nil {
		return fmt.Errorf("update %d: %w", n+1, err)
	}
	if l.recentLoss[0] += float32(loss); (n+1)%plotEvery == 0 {
		l.Env.Plot("loss", n+1, float64(l.recentLoss[0])/plotEvery)
		l.recentLoss[0] = 0
	}
	return nil
}

// shared returns the state that pretraining hands on.
func (l *Loop) shared() []nn.Tensor {
	return append(l.adam.Tensors(), l.recentLoss.Tensor("recent_loss"))
}

func (l *Loop) state() []nn.Tensor {
	return slices.Concat(l.shared(), l.Extra, []nn.Tensor{l.bestScore.Tensor("best_score"), l.sinceBest.Tensor("since_best")})
}

func (l *Loop) save() error { return nn.Save(filepath.Join(l.Env.Dir, stateFile), l.state()) }

// run trains up to update last, from saved state if there is any, and calls after
// for each update. Progress is counted from update first.
func (l *Loop) run(ctx context.Context, first, last int, after func(update int) error) error {
	if err := nn.Resume(filepath.Join(l.Env.Dir, stateFile), l.state()); err != nil {
		return err
	}
	for saved := time.Now(); l.adam.Updates() < last && !l.outOfPatience(); {
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), l.save())
		}
		if err := l.update(); err != nil {
			return err
		}
		if err := after(l.adam.Updates()); err != nil {
			return err
		}
		l.Env.Progress(float64(l.adam.Updates()-first) / float64(last-first))
		if time.Since(saved) > nn.SaveEvery {
			if err := l.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	return nil
}

func (l *Loop) outOfPatience() bool { return l.Patience > 0 && int(l.sinceBest[0]) > l.Patience }
