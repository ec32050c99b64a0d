package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// retrainingMark tells a training that was stopped from a finished one of the first release,
// since neither is sealed.
const retrainingMark = ".retraining"

// Plan plans the run alone, from its logged settings, for this machine.
func (f Finished) Plan() (*Plan, error) {
	system, err := f.System()
	if err != nil {
		return nil, err
	}
	method := f.Method.For(system)
	method.Deterministic = f.Run.Seed == nil
	method.New = func() experiments.System {
		system, _ := f.System() // It has just worked.
		return system
	}
	s := &spec.Spec{
		Name: "again", Seeds: []uint64{seedOf(f.Run.Seed)}, Precision: experiments.Float32,
		Systems: []spec.Entry{{Name: f.Name, Method: method, Settings: f.Run.Settings, Control: f.Run.Control}},
	}
	if f.Run.Precision == experiments.BFloat16 && f.Machine.KernelFor(method.Accelerated).BFloat16 {
		s.Precision = experiments.BFloat16
	}
	for _, logged := range f.Columns {
		column, err := logged.In(f.Catalog)
		if err != nil {
			return nil, err
		}
		s.Columns = append(s.Columns, column)
	}
	return NewPlan(s, f.Catalog, []*corpus.Dataset{f.Data}, f.Machine)
}

func isLost(err error) bool {
	_, damaged := errors.AsType[whole.Damaged](err)
	return damaged || errors.Is(err, fs.ErrNotExist)
}

// retrain replaces a model that is missing or damaged, and changes no result. A model that
// cannot be the same, as on another instruction set, gets a folder of its own.
func (f Finished) retrain(ctx context.Context) (experiments.Generator, error) {
	plan, err := f.Plan()
	if err != nil {
		return nil, err
	}
	rows := plan.tables[0].rows
	r := rows[len(rows)-1].runs[0]
	if r.Kernel == f.Run.Kernel && r.Precision == f.Run.Precision && f.Run.State == runlog.Done {
		r.become(*f.Run)
	} else {
		f.Tell(fmt.Sprintf("The model of %s is lost, and its machine or files were not these. The one in its place may write other sentences.", r.label()))
	}
	stand := *f.Run
	if f.Run, stand.Work, stand.Precision = &stand, r.work, r.Precision; r.stage != nil {
		stand.Stage = r.stage.id
	}
	if g, err := f.reviveOrClear(ctx); !isLost(err) {
		return g, err
	}
	f.Tell(fmt.Sprintf("The model of %s is missing or damaged, so it is trained again.", r.label()))
	scratch, err := os.MkdirTemp("", "ctrltext-retrain-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	outbox, err := runlog.OpenOutbox(scratch)
	if err != nil {
		return nil, err
	}
	steps := plan.Pending(runlog.Inventory{}, Folders{Out: f.Out, Cache: f.Cache}, []string{f.Name})
	step := steps[slices.IndexFunc(steps, func(s *Step) bool { return s.Key == r.id })]
	if err := f.Execute(ctx, outbox, append(slices.Clone(step.Needs), step)); err != nil {
		return nil, err
	}
	if outputs, _ := outbox.Outputs(ctx, r.id); !slices.EqualFunc(outputs, f.Outputs, slices.Equal) {
		f.Tell("Its outputs for the test split are not those that were scored.")
	}
	return f.revive(ctx)
}

// reviveOrClear loads the model, which another process may have trained meanwhile, or readies its folder for training.
func (f Finished) reviveOrClear(ctx context.Context) (experiments.Generator, error) {
	dir := runlog.WorkDir(f.Out, f.Run.Work)
	release, err := runlog.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer release()
	g, err := f.revive(ctx)
	if isLost(err) && !isRetraining(dir) {
		err = cmp.Or(discard(dir, err), whole.WriteFile(filepath.Join(dir, retrainingMark), nil, 0o666), err)
	}
	return g, err
}

func isRetraining(dir string) bool {
	return Exists(filepath.Join(dir, retrainingMark)) && !IsSealed(dir)
}
