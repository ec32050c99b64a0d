package runs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Store keeps results. It is the log, or a Slurm job's outbox.
type Store interface {
	IsDone(ctx context.Context, run string) (bool, error)
	Outputs(ctx context.Context, run string) ([]corpus.Sentence, error)
	ScoreNames(ctx context.Context, s runlog.Scoring) ([]string, error)

	StartRun(ctx context.Context, run string, origin runlog.Origin) error
	FinishRun(ctx context.Context, run string, result runlog.Result) error
	StopRun(ctx context.Context, run string, state runlog.State, cause string, curves []runlog.Point) error
	SaveStage(ctx context.Context, id string, settings json.RawMessage, origin runlog.Origin, result runlog.Result) error
	SaveJudge(ctx context.Context, judge runlog.Judge, took time.Duration) error
	SaveAssessment(ctx context.Context, s runlog.Scoring, a runlog.Assessment) error
	FailScoring(ctx context.Context, s runlog.Scoring, cause string) error
}

type job interface {
	// do stores the result, or else logs why there is none. It does nothing if
	// another process has stored the result since the task was planned.
	do(ctx context.Context, w worker) error
	// skip logs that the job cannot start, because work that it needs has failed.
	skip(ctx context.Context, log Store, cause error) error
}

// A worker is what an executor lends to a job.
type worker struct {
	log      Store
	origin   runlog.Origin
	threads  func() int
	progress func(done float64)
}

func (w worker) env(i identity, t *table, dir string, c *curves) *experiments.Env {
	env := &experiments.Env{
		Resources: experiments.Resources{Dir: dir, Threads: w.threads, Progress: w.progress},
		Dataset:   t.data.Name,
		Train:     t.data.Train,
		Language:  t.data.Language,
		Precision: experiments.Float32,
		Device:    i.device(),
		Plot:      c.plot,
	}
	if i.Seed != nil {
		env.Seed, env.Precision = *i.Seed, i.Precision
	}
	return env
}

// guard turns a panic into an error, so that one system cannot end a whole grid.
func guard(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

type judgeJob struct{ judge *Judge }

func (j judgeJob) do(ctx context.Context, w worker) error {
	start := time.Now()
	if err := j.judge.prepare(ctx, w.threads, w.progress); err != nil {
		return err
	}
	return w.log.SaveJudge(ctx, j.judge.logged(), time.Since(start))
}

func (judgeJob) skip(context.Context, Store, error) error { return nil }

type stageJob struct {
	stage *stage
	table *table
	dir   string
}

func (j stageJob) do(ctx context.Context, w worker) error {
	if isSealed(j.dir) {
		return nil
	}
	c, err := openCurves(j.dir)
	if err != nil {
		return err
	}
	defer c.close()
	start := time.Now()
	if err := j.stage.work.Build(ctx, w.env(j.stage.identity, j.table, j.dir, c)); err != nil {
		return err
	}
	// A stage that stops early without saying so must not pass for complete.
	if err := ctx.Err(); err != nil {
		return err
	}
	result := runlog.Result{Curves: c.all(), Fit: time.Since(start)}
	if err := w.log.SaveStage(ctx, j.stage.id, j.stage.Settings, w.origin, result); err != nil {
		return err
	}
	return seal(j.dir)
}

func (stageJob) skip(context.Context, Store, error) error { return nil }

type runJob struct {
	run           *run
	dir, stageDir string
	judges        []*Judge // those that choose checkpoints
}

func (j runJob) do(ctx context.Context, w worker) error {
	if done, err := w.log.IsDone(ctx, j.run.id); done || err != nil {
		return err
	}
	if err := w.log.StartRun(ctx, j.run.id, w.origin); err != nil {
		return err
	}
	note(j.dir, "%s started, with the build %s on %s", j.run.label(), w.origin.Build, w.origin.Machine)
	c, err := openCurves(j.dir)
	if err != nil {
		return errors.Join(err, j.skip(ctx, w.log, err))
	}
	defer c.close()
	err = guard(func() error { return j.complete(ctx, w, c) })
	switch {
	case err == nil:
		note(j.dir, "done")
		return nil
	case ctx.Err() != nil:
		note(j.dir, "interrupted")
		return errors.Join(err, w.log.StopRun(ctx, j.run.id, runlog.Interrupted, "", c.all()))
	default:
		note(j.dir, "failed: %v", err)
		return errors.Join(err, w.log.StopRun(ctx, j.run.id, runlog.Failed, err.Error(), c.all()))
	}
}

func (j runJob) complete(ctx context.Context, w worker, c *curves) error {
	method, t := j.run.entry.Method, j.run.table
	env := w.env(j.run.identity, t, j.dir, c)
	env.StageDir = j.stageDir
	if method.UsesDev() {
		env.Dev = dev{method, devSample(t.data.Dev), t.selecting, j.judges, c}
	}
	start := time.Now()
	generator, err := j.run.system().Fit(ctx, env)
	if err != nil {
		return err
	}
	fitted := time.Now()
	outputs, err := generate(ctx, generator, InputsFor(method, j.run.test()))
	if err != nil {
		return err
	}
	result := runlog.Result{Outputs: outputs, Curves: c.all(), Fit: fitted.Sub(start), Generate: time.Since(fitted)}
	return w.log.FinishRun(ctx, j.run.id, result)
}

func (j runJob) skip(ctx context.Context, log Store, cause error) error {
	note(j.dir, "%s could not start: %v", j.run.label(), cause)
	return log.StopRun(ctx, j.run.id, runlog.Failed, cause.Error(), nil)
}

type scoreJob struct {
	scoring runlog.Scoring
	run     *run
	judge   *Judge
	dir     string // the run's
}

func (j scoreJob) do(ctx context.Context, w worker) error {
	stored, err := w.log.ScoreNames(ctx, j.scoring)
	lacks := func(s experiments.Score) bool { return !slices.Contains(stored, s.Name) }
	if err != nil || !slices.ContainsFunc(j.judge.metric.Scores, lacks) {
		return err
	}
	err = guard(func() error {
		outputs, err := w.log.Outputs(ctx, j.scoring.Run)
		if err != nil {
			return err
		}
		test := j.run.test()
		assessment, err := j.judge.Assess(ctx, test, outputs)
		if err != nil {
			return err
		}
		return w.log.SaveAssessment(ctx, j.scoring, assessment.Detailed(j.judge.metric.Scores, test))
	})
	if err != nil && ctx.Err() == nil {
		note(j.dir, "%s failed: %v", j.scoring.Metric, err)
		return errors.Join(err, j.skip(ctx, w.log, err))
	}
	return err
}

func (j scoreJob) skip(ctx context.Context, log Store, cause error) error {
	return log.FailScoring(ctx, j.scoring, cause.Error())
}
