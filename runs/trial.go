package runs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A trial is a run outside the log.
type trial struct {
	entry   experiments.Entry
	data    *corpus.Dataset
	seed    uint64
	threads int

	env       *experiments.Env
	generator experiments.Generator
	outputs   []corpus.Sentence
	curves    curves
}

func (t *trial) inputs() []corpus.Input {
	return InputsFor(t.entry.Method, AtLevel(t.data.Test, t.entry.Level))
}

func (t *trial) run(ctx context.Context, parent string) error {
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return err
	}
	system := t.entry.New()
	t.env = looseEnv(t.data, dir, t.threads)
	t.env.Seed, t.env.Plot = t.seed, t.curves.plot
	if staged, ok := system.(experiments.Staged); ok && staged.Stage() != nil {
		stage := *t.env
		stage.Dir = filepath.Join(dir, "stage")
		if err := os.Mkdir(stage.Dir, 0o777); err != nil {
			return err
		}
		if err := staged.Stage().Build(ctx, &stage); err != nil {
			return err
		}
		t.env.StageDir = stage.Dir
	}
	if t.entry.Method.UsesDev() {
		t.env.Dev = unjudged{dev{method: t.entry.Method, sample: t.data.Dev}}
	}
	if t.generator, err = system.Fit(ctx, t.env); err != nil {
		return err
	}
	t.outputs, err = generate(ctx, t.generator, t.inputs())
	return err
}

// compare fails unless other outputs could be had, and are the trial's own.
func (t *trial) compare(others []corpus.Sentence, err error) error {
	if err != nil {
		return err
	}
	for i, other := range others {
		if !slices.Equal(t.outputs[i], other) {
			return fmt.Errorf("output %d was %q, and then %q", i+1, t.outputs[i], other)
		}
	}
	return nil
}

// unjudged is a Dev that needs no trained judges, as it rates later checkpoints higher.
type unjudged struct{ dev }

func (u unjudged) Score(_ context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	_, err := accept(outputs, len(u.sample))
	return float64(update), err
}
