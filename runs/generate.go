package runs

import (
	"context"
	"errors"
	"time"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A runAction has a fitted system write the test split under one control.
type runAction struct {
	run *run
	fit *fit
}

func (a runAction) Do(ctx context.Context, w Worker) error {
	id, dir := a.run.id, a.fit.dir
	if done, err := w.Log.IsDone(ctx, id); done || err != nil {
		return err
	}
	if err := w.Log.Add(ctx, runlog.Started{Run: id, Origin: w.Origin}); err != nil {
		return err
	}
	note(dir, "%s started, with the build %s on %s", a.run.label(), w.Origin.Build, w.Origin.Machine)
	c, err := openCurves(dir)
	if err != nil {
		return errors.Join(err, a.Skip(ctx, w.Log, err))
	}
	defer c.close()
	err = Guard(func() error { return a.complete(ctx, w, c) })
	switch {
	case err == nil:
		note(dir, "done")
		return nil
	case ctx.Err() != nil:
		note(dir, "interrupted")
		return errors.Join(err, w.Log.Add(ctx, runlog.Stopped{Run: id, State: runlog.Interrupted, Curves: c.all()}))
	default:
		note(dir, "failed: %v", err)
		return errors.Join(err, w.Log.Add(ctx, runlog.Stopped{Run: id, State: runlog.Failed, Cause: err.Error(), Curves: c.all()}))
	}
}

func (a runAction) complete(ctx context.Context, w Worker, c *curves) error {
	start := time.Now()
	generator, err := a.fit.generator(ctx, a.run, w, c)
	if err != nil {
		return err
	}
	fitted := time.Now()
	outputs, err := Generate(ctx, generator, InputsFor(a.run.entry.Method, a.run.test()))
	if err != nil {
		return err
	}
	return w.Log.Add(ctx, runlog.Finished{Run: a.run.id, Result: runlog.Result{Outputs: outputs, Curves: c.all(), Fit: fitted.Sub(start), Generate: time.Since(fitted)}})
}

func (a runAction) Skip(ctx context.Context, log Store, cause error) error {
	note(a.fit.dir, "%s could not start: %v", a.run.label(), cause)
	return log.Add(ctx, runlog.Stopped{Run: a.run.id, State: runlog.Failed, Cause: cause.Error()})
}
