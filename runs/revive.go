package runs

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Finished run has left all that its system needs to write again.
type Finished struct {
	Method experiments.Method
	Run    *runlog.Run
	// Data is the dataset that the run learnt from.
	Data *corpus.Dataset
	// Out is the folder of the log.
	Out string
	// Machine is where it writes now, whatever it was trained on.
	Machine Machine

	// These serve to do the run again.
	Catalog spec.Catalog
	Name    string            // of its row
	Columns []runlog.Column   // of its table
	Outputs []corpus.Sentence // as they are stored
	Cache   string
	Execute func(ctx context.Context, log Store, steps []*Step) error
	// Tell passes a message to the user.
	Tell func(message string)
}

// Write applies the run's system to new inputs. They get the run's control, if it has one.
func (f Finished) Write(ctx context.Context, inputs []corpus.Input) (outputs []corpus.Sentence, err error) {
	err = Guard(func() error {
		generator, err := f.revive(ctx)
		if _, loads := f.Method.New().(experiments.Loader); loads && isLost(err) {
			generator, err = f.retrain(ctx)
		}
		if err != nil {
			return err
		}
		outputs, err = Generate(ctx, generator, InputsFor(f.Method, WithControl(format.Unanswered(inputs), f.Run.Control)))
		return err
	})
	return outputs, err
}

// System returns the run's system, with its logged settings.
func (f Finished) System() (experiments.System, error) {
	system := f.Method.New()
	if err := json.Unmarshal(f.Run.Settings, system); err != nil {
		return nil, fmt.Errorf("the logged settings: %w", err)
	}
	return system, nil
}

func (f Finished) revive(ctx context.Context) (experiments.Generator, error) {
	if f.Method.Version != f.Run.Version {
		return nil, fmt.Errorf("the run is of version %d of %s, but this program has version %d; run the spec again",
			f.Run.Version, f.Method.Name, f.Method.Version)
	}
	system, err := f.System()
	if err != nil {
		return nil, err
	}
	env := newEnv(f.Method, f.Data, Alone(f.Machine.Cores), &curves{})
	env.Dir = runlog.WorkDir(f.Out, f.Run.Work)
	env.SharedDir = sharedBeside(env.Dir)
	kernel := f.Machine.KernelFor(f.Method.Accelerated)
	env.Device = identity{Kernel: kernel.Name}.device()
	if f.Run.Seed != nil {
		env.Seed = *f.Run.Seed
	}
	// Weights are float32, so they serve on a processor that lacks the run's precision.
	if f.Run.Precision == experiments.BFloat16 && kernel.BFloat16 {
		env.Precision = experiments.BFloat16
	}
	if f.Run.Stage != "" {
		env.StageDir = runlog.WorkDir(f.Out, f.Run.Stage)
	}
	if loader, ok := system.(experiments.Loader); ok {
		if _, err := os.Stat(env.Dir); err != nil {
			return nil, err
		}
		if isRetraining(env.Dir) {
			return nil, fmt.Errorf("its training was stopped: %w", fs.ErrNotExist)
		}
		return loader.Load(ctx, env)
	}
	if !f.Method.Deterministic {
		return nil, fmt.Errorf("%s cannot write again: it is neither deterministic nor an experiments.Loader", f.Method.Name)
	}
	if err := os.MkdirAll(env.Dir, 0o777); err != nil {
		return nil, err
	}
	return system.Fit(ctx, env)
}
