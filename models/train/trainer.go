// Package train holds the one trainer of all networks, those of the judges included.
package train

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

// NewEngine returns an engine on a run's device, in its precision.
func NewEngine(env *experiments.Env) (*kernel.Engine, error) {
	bfloat16 := env.Precision == experiments.BFloat16
	if env.Device == experiments.CUDA {
		return cuda.NewEngine(bfloat16)
	}
	return kernel.NewEngine(bfloat16)
}

// saveEvery is the most training that a kill can lose.
const saveEvery = 45 * time.Second

// An Update is one step of the optimiser.
type Update struct {
	Number int    // counted from 0
	Seed   uint64 // for all its randomness
	Rate   float64
}

// An Objective adds the gradient of an update to the weights', and returns its loss.
type Objective func(Update) (loss float64, err error)

// A Trainer minimises an objective. What it does next depends only on its state and
// the seed, so a resumed training ends as an unbroken one would.
type Trainer struct {
	// Env need hold only Resources, unless there is pretraining, a plot or a choice on dev.
	Env *experiments.Env
	Budget
	Schedule  Schedule
	Clip      float64
	Engine    *kernel.Engine
	Params    *nn.Params
	Objective Objective
	// Draw, if not nil, sets the batch of an update and says whether it has any. It may
	// have a state of its own, so a resumed training draws its past again.
	Draw func(update int) bool
	// Extra is whatever else the objective carries from one update to the next.
	Extra []nn.Tensor
	// PlotEvery is the number of updates in a point of the loss curve; 0 plots none.
	PlotEvery int
	// Prefix tells apart the files of several trainers in one folder.
	Prefix string

	adam       *nn.Adam
	recentLoss nn.Scalar // summed since it was last plotted
	selection  *selection
}

// New returns the trainer of a system, from its settings.
func New(env *experiments.Env, engine *kernel.Engine, params *nn.Params, o Optimizer, b Budget, objective Objective) *Trainer {
	return &Trainer{Env: env, Budget: b, Schedule: o.schedule(b), Clip: o.Clip, Engine: engine, Params: params, Objective: objective, PlotEvery: 25}
}

// Minimize is the objective of a graph that has its losses, and whose batch Draw sets.
func Minimize(g *nn.Graph) Objective {
	return func(u Update) (float64, error) { return g.Loss(uint64(u.Number)) }
}

// Run makes the updates that the saved state lacks, and saves the last. That is where
// a training with this one as its stage begins.
func (t *Trainer) Run(ctx context.Context) error {
	if err := t.run(ctx); err != nil {
		return err
	}
	t.Engine.Recycle()
	return t.save()
}

func (t *Trainer) run(ctx context.Context) error {
	if err := t.resume(); err != nil {
		return err
	}
	made, saved := t.optimiser().Updates()-t.Pretrain, time.Now()
	for i := range t.Env.Range(t.Updates - t.Pretrain) {
		update := t.Pretrain + i
		if t.Draw != nil && !t.Draw(update) {
			continue
		}
		if made--; made >= 0 {
			continue
		}
		if t.outOfPatience() {
			break
		}
		if stopped := ctx.Err(); stopped != nil || time.Since(saved) > saveEvery {
			if err := errors.Join(stopped, t.save()); err != nil {
				return err
			}
			saved = time.Now()
		}
		if err := t.Step(update); err != nil {
			return err
		}
		if err := t.check(ctx, update+1); err != nil {
			return err
		}
		t.Env.Progress(float64(i+1) / float64(t.Updates-t.Pretrain))
	}
	return nil
}

func (t *Trainer) optimiser() *nn.Adam {
	if t.adam == nil {
		t.adam = nn.NewAdam(t.Engine, t.Params, t.Clip)
	}
	return t.adam
}

// Step makes one update.
func (t *Trainer) Step(update int) error {
	u := Update{update, t.Env.Seed*0x9e3779b97f4a7c15 + uint64(update), t.Schedule(update)}
	t.Engine.SetThreads(t.Env.Threads())
	loss, err := t.Objective(u)
	if err == nil {
		err = t.optimiser().Update(u.Rate)
	}
	if err != nil {
		return fmt.Errorf("update %d: %w", update+1, err)
	}
	if t.recentLoss[0] += float32(loss); t.PlotEvery > 0 && (update+1)%t.PlotEvery == 0 {
		t.Env.Plot("loss", update+1, float64(t.recentLoss[0])/float64(t.PlotEvery))
		t.recentLoss[0] = 0
	}
	return nil
}
