package runs

import (
	"cmp"
	"context"
	"os"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// An Attempt is a run outside the log, whose checkpoints no judge chooses.
type Attempt struct {
	Entry spec.Entry
	Data  *corpus.Dataset
	// Resources needs no folder.
	Resources experiments.Resources
	Seed      uint64
	Precision experiments.Precision
	// StageDir is where Build leaves the stage.
	StageDir string

	// The steps leave these.
	Env       *experiments.Env
	Generator experiments.Generator
	Outputs   []corpus.Sentence

	curves curves
}

// Run takes all the steps, in new folders under parent.
func (a *Attempt) Run(ctx context.Context, parent string) error {
	if err := a.Prepare(ctx, parent); err != nil {
		return err
	}
	return a.Generate(ctx)
}

// Prepare takes all the steps but Generate.
func (a *Attempt) Prepare(ctx context.Context, parent string) (err error) {
	if a.StageDir, err = os.MkdirTemp(parent, "stage-"); err != nil {
		return err
	}
	if err := a.Build(ctx); err != nil {
		return err
	}
	return a.Fit(ctx, parent)
}

func (a *Attempt) env(dir string) *experiments.Env {
	env := newEnv(a.Entry.Method, a.Data, a.Resources, &a.curves)
	env.Dir, env.SharedDir, env.Seed, env.Precision = dir, dir, a.Seed, cmp.Or(a.Precision, env.Precision)
	return env
}

// Build builds the system's stage, if it has one.
func (a *Attempt) Build(ctx context.Context) error {
	staged, ok := a.Entry.New().(experiments.Staged)
	if !ok || staged.Stage() == nil {
		a.StageDir = ""
		return nil
	}
	if err := openFolder(a.StageDir); err != nil {
		return err
	}
	return staged.Stage().Build(ctx, a.env(a.StageDir))
}

// Fit fits the system in a new folder under parent.
func (a *Attempt) Fit(ctx context.Context, parent string) error {
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return err
	}
	a.Env = a.env(dir)
	if a.Env.StageDir = a.StageDir; a.Entry.Method.UsesDev() {
		a.Env.Dev = unjudged{dev{method: a.Entry.Method, sample: a.Data.Dev}}
	}
	a.Generator, err = a.Entry.New().Fit(ctx, a.Env)
	return err
}

// Inputs returns what the system sees of the test split.
func (a *Attempt) Inputs() []corpus.Input {
	return InputsFor(a.Entry.Method, WithControl(a.Data.Test, a.Entry.Control))
}

// Generate has the fitted system answer those.
func (a *Attempt) Generate(ctx context.Context) (err error) {
	a.Outputs, err = Generate(ctx, a.Generator, a.Inputs())
	return err
}

// Curves returns what the system has plotted.
func (a *Attempt) Curves() []runlog.Point { return a.curves.all() }

// unjudged is a Dev that needs no trained judges, as it rates later checkpoints higher.
type unjudged struct{ dev }

func (u unjudged) Score(_ context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	_, err := accept(outputs, len(u.sample))
	return float64(update), err
}
