package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A runAction has a fitted system write the test split under one control, or the dev sample for a score.
type runAction struct {
	run    *run
	fit    *fit
	judges []*Judge // of that score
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
	var result runlog.Result
	err := Guard(func() error { return a.complete(ctx, w, &result) })
	switch {
	case err == nil:
		note(dir, "done")
		return nil
	case ctx.Err() != nil:
		note(dir, "interrupted")
		return errors.Join(err, w.Log.Add(ctx, runlog.Stopped{Run: id, State: runlog.Interrupted, Curves: result.Curves}))
	default:
		note(dir, "failed: %v", err)
		return errors.Join(err, w.Log.Add(ctx, runlog.Stopped{Run: id, State: runlog.Failed, Cause: err.Error(), Curves: result.Curves}))
	}
}

// complete stores the result, after doing again whatever it finds spoilt on the way.
func (a runAction) complete(ctx context.Context, w Worker, result *runlog.Result) error {
	attempt := func() error { return mending(a.fit.dir, func() error { return a.attempt(ctx, w, result) }) }
	stage := stageAction{a.run, a.fit.stageDir}
	sealed := sealedAt(stage.dir)
	err := attempt()
	// A stage's files are also missing while another run builds it again.
	if a.run.stage != nil && (isSpoilt(stage.dir, err) || errors.Is(err, fs.ErrNotExist) && (sealed == 0 || sealedAt(stage.dir) != sealed)) {
		if err = stage.redo(ctx, w, sealed, err); err == nil {
			err = attempt()
		}
	}
	if err != nil {
		return err
	}
	if path := a.run.editedFile(); path != "" {
		if err := w.Log.Add(ctx, runlog.Disputed{Run: a.run.id, Reason: path + " changed while it ran"}); err != nil {
			return err
		}
	}
	return w.Log.Add(ctx, runlog.Finished{Run: a.run.id, Result: *result})
}

// attempt leaves the curves in result even if it fails.
func (a runAction) attempt(ctx context.Context, w Worker, result *runlog.Result) error {
	c, err := openCurves(a.fit.dir)
	if err != nil {
		return err
	}
	defer c.close()
	defer func() { result.Curves = c.all() }()
	start := time.Now()
	generator, err := a.fit.generator(ctx, a.run, w, c)
	if err != nil {
		return err
	}
	result.Fit = time.Since(start)
	method := a.run.entry.Method
	result.Outputs, err = a.run.generate(ctx, generator)
	if metered, ok := generator.(experiments.Metered); ok {
		result.Usage = new(metered.Usage())
	}
	if result.Generate = time.Since(start) - result.Fit; err == nil && !method.Tokenized {
		err = a.check(result)
	}
	if err != nil || a.run.onTest == nil {
		return err
	}
	result.DevScore, _, err = dev{method, a.run.table.data, a.run.instances(), a.run.selecting, nil, a.judges, c}.assess(ctx, result.Outputs)
	result.Outputs = nil // Those in the log answer the test split.
	return err
}

// generate takes a sample's outputs from ready-made ones for the whole test split.
func (r *run) generate(ctx context.Context, g experiments.Generator) ([]corpus.Sentence, error) {
	method, data := r.entry.Method, r.table.data
	if !method.ReadyMade {
		return Generate(ctx, g, InputsFor(method, r.instances()))
	}
	outputs, err := Generate(ctx, g, InputsFor(method, WithControl(data.Whole().Test, r.Control)))
	return corpus.Draw(outputs, len(data.Test)), err
}

// check examines outputs that may be ordinary text.
func (a runAction) check(result *runlog.Result) error {
	inputs := InputsFor(a.run.entry.Method, a.run.instances()) // The system may have changed its own.
	for i, output := range result.Outputs {
		if err := text.CheckWords(inputs[i], output); err != nil {
			return fmt.Errorf("output %d: %w", i+1, err)
		}
	}
	result.Misfit = text.Misfit(inputs, result.Outputs)
	return nil
}

func (a runAction) Skip(ctx context.Context, log Store, cause error) error {
	note(a.fit.dir, "%s could not start: %v", a.run.label(), cause)
	return log.Add(ctx, runlog.Stopped{Run: a.run.id, State: runlog.Failed, Cause: cause.Error()})
}
