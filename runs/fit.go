package runs

import (
	"cmp"
	"context"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A stageAction builds the stage of a run.
type stageAction struct {
	run *run
	dir string
}

func (a stageAction) Do(ctx context.Context, w Worker) error {
	if IsSealed(a.dir) {
		return nil
	}
	return mending(a.dir, func() error { return a.build(ctx, w) })
}

// redo builds a stage that a run has found spoilt, unless another run has done so since it was sealed.
func (a stageAction) redo(ctx context.Context, w Worker, sealed int64, cause error) error {
	release, err := runlog.Lock(ctx, a.dir)
	if err != nil {
		return err
	}
	defer release()
	if sealed != 0 && sealedAt(a.dir) == sealed {
		if err := discard(a.dir, cause); err != nil {
			return err
		}
	}
	return a.Do(ctx, w)
}

func (a stageAction) build(ctx context.Context, w Worker) error {
	c, err := openCurves(a.dir)
	if err != nil {
		return err
	}
	defer c.close()
	start, stage := time.Now(), a.run.stage
	// A stage that stops early without saying so must not pass for complete.
	if err := cmp.Or(stage.work.Build(ctx, a.run.env(w.in(a.dir), c)), ctx.Err()); err != nil {
		return err
	}
	result := runlog.Result{Curves: c.all(), Fit: time.Since(start)}
	if err := w.Log.Add(ctx, runlog.Built{Stage: stage.id, Settings: stage.Settings, Origin: w.Origin, Result: result}); err != nil {
		return err
	}
	return seal(a.dir)
}

func (stageAction) Skip(context.Context, Store, error) error { return nil }

// A fit is the training that the runs of all controls share. They take it one after another.
type fit struct {
	dir, stageDir string
	judges        []*Judge // those that score checkpoints
	needs         []*Step
	// A deterministic system that cannot be loaded stays in memory while runs wait for it. Any
	// other is fitted for each, since its random numbers would go on from one run to the next.
	kept    experiments.Generator
	waiting int
}

// isStored says whether a run's system can be loaded from its folder.
func (f *fit) isStored(r *run) bool {
	_, loads := r.system().(experiments.Loader)
	return loads && IsSealed(f.dir)
}

// generator fits the run's system, unless that is done.
func (f *fit) generator(ctx context.Context, r *run, w Worker, c *curves) (g experiments.Generator, err error) {
	system, env := r.system(), r.env(w.in(f.dir), c)
	env.StageDir = f.stageDir
	loader, loads := system.(experiments.Loader)
	if f.isStored(r) {
		return loader.Load(ctx, env)
	}
	if g, f.kept = f.kept, nil; g == nil {
		if r.entry.Method.UsesDev() {
			env.Dev = dev{r.entry.Method, r.table.data, devSample(r.table.data.Dev), r.selecting, r.claimed, f.judges, c}
		}
		g, err = system.Fit(ctx, env)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if loads {
		return g, seal(f.dir)
	}
	if f.waiting--; f.waiting > 0 && r.entry.Method.Deterministic {
		f.kept = g
	}
	return g, nil
}
