package check

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Verification does a finished run again from its logged settings, with its stage
// and its scorings, in a folder and a log of its own.
type Verification struct {
	runs.Finished
	Log     *runlog.Log
	Catalog spec.Catalog
	// System is the run's row, and Columns are its table's.
	System  string
	Columns []runlog.Column
	Cache   string
	// Execute does the steps.
	Execute func(ctx context.Context, log *runlog.Log, steps []*runs.Step) error
}

// Findings compare a stored run with its repetition.
type Findings struct {
	// Differences are in the results. There are none if the run is verified.
	Differences []string
	// Changes are in the circumstances, and may explain the differences.
	Changes []string
	// Outputs and Scores count what was compared.
	Outputs, Scores int
}

// Do leaves the stored run as it is. If it is interrupted, it goes on the next time.
func (v Verification) Do(ctx context.Context) (Findings, error) {
	plan, err := v.plan()
	if err != nil {
		return Findings{}, err
	}
	dir := runlog.WorkDir(v.Out, v.Run.ID+".verify")
	release, err := runlog.Lock(ctx, dir)
	if err != nil {
		return Findings{}, err
	}
	defer release()
	// What another build has left would say nothing of this one.
	hash, err := runs.ProgramHash()
	if err != nil {
		return Findings{}, err
	}
	findings, err := v.repeat(ctx, plan, fmt.Sprintf("%s/%.8x", dir, hash))
	if ctx.Err() == nil {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return findings, err
}

func (v Verification) plan() (*runs.Plan, error) {
	if _, err := v.Finished.System(); err != nil {
		return nil, err
	}
	if kernel := v.Machine.KernelFor(v.Method.Accelerated); v.Run.Precision == experiments.BFloat16 && !kernel.BFloat16 {
		return nil, fmt.Errorf("the run is in bfloat16, which this processor (%s) lacks; verify it on one that has it", kernel.Name)
	}
	method := v.Method
	method.Deterministic = v.Run.Seed == nil
	method.New = func() experiments.System {
		system, _ := v.Finished.System() // It has just worked.
		return system
	}
	s := &spec.Spec{
		Name: "verify", Seeds: []uint64{0}, Precision: experiments.Float32,
		Systems: []spec.Entry{{Name: v.System, Method: method, Settings: v.Run.Settings, Control: v.Run.Control}},
	}
	if v.Run.Seed != nil {
		s.Seeds[0], s.Precision = *v.Run.Seed, v.Run.Precision
	}
	for _, logged := range v.Columns {
		column, err := v.Catalog.Column(logged.Name)
		if err != nil {
			return nil, err
		}
		s.Columns = append(s.Columns, column)
	}
	return runs.NewPlan(s, v.Catalog, []*corpus.Dataset{v.Data}, v.Machine)
}

func (v Verification) repeat(ctx context.Context, plan *runs.Plan, dir string) (f Findings, err error) {
	log, err := runlog.Create(ctx, dir)
	if err != nil {
		return f, err
	}
	defer log.Close()
	if err := plan.Save(ctx, log); err != nil {
		return f, err
	}
	if err := v.Execute(ctx, log, plan.Pending(runlog.Inventory{}, runs.Folders{Out: dir, Cache: v.Cache}, []string{v.System})); err != nil {
		if failure, ok := errors.AsType[local.Failure](err); ok {
			return f, fmt.Errorf("the run could not be done again: %w", failure.First)
		}
		return f, err
	}
	e, err := log.Experiment(ctx, plan.Spec.Name)
	if err != nil {
		return f, err
	}
	rows := e.Tables[0].Rows
	again := rows[len(rows)-1].Runs[0]

	stored, storedErr := v.Log.Outputs(ctx, v.Run.ID)
	outputs, outputsErr := log.Outputs(ctx, again.ID)
	origin, originErr := v.Log.Origin(ctx, v.Run.ID)
	var machine runs.Machine
	if err := errors.Join(storedErr, outputsErr, originErr, json.Unmarshal(origin.Machine, &machine)); err != nil {
		return f, err
	}
	f.compareOutputs(stored, outputs)
	f.compareCircumstances(v.Run, again, machine, v.Machine)
	f.compareScores(v.Columns, v.Run, again)
	return f, nil
}

func (f *Findings) compareOutputs(stored, again []corpus.Sentence) {
	if f.Outputs = len(again); len(stored) != len(again) {
		f.Differences = append(f.Differences, fmt.Sprintf("%d outputs are stored, and now there are %d", len(stored), len(again)))
		return
	}
	var differing []int
	for i := range again {
		if !slices.Equal(stored[i], again[i]) {
			differing = append(differing, i)
		}
	}
	if len(differing) > 0 {
		i := differing[0]
		f.Differences = append(f.Differences, fmt.Sprintf("%d of %d outputs differ; number %d was %q, and is now %q",
			len(differing), len(again), i+1, stored[i], again[i]))
	}
}

func (f *Findings) compareScores(columns []runlog.Column, stored, again *runlog.Run) {
	for _, c := range columns {
		if was, ok := stored.Scores[c.Name]; ok {
			f.Scores++
			noteChange(&f.Differences, c.Name, was, again.Scores[c.Name])
			noteChange(&f.Changes, "the signature of "+c.Name, stored.Details[c.Name].Signature, again.Details[c.Name].Signature)
		}
	}
}

func (f *Findings) compareCircumstances(stored, again *runlog.Run, then, now runs.Machine) {
	noteChange(&f.Changes, "the version of "+stored.Method, stored.Version, again.Version)
	noteChange(&f.Changes, "the device", stored.Device, again.Device)
	noteChange(&f.Changes, "the instruction set", then.Kernel.Name, now.Kernel.Name)
	if stored.ID != again.ID && len(f.Changes) == 0 {
		f.Changes = append(f.Changes, "a file that the system reads has changed, or a metric that chooses checkpoints")
	}
	if stored.Device == experiments.CUDA {
		noteChange(&f.Changes, "the GPU", then.GPU, now.GPU)
	}
	noteChange(&f.Changes, "the build", stored.Build, again.Build)
}

func noteChange[T comparable](notes *[]string, what string, was, is T) {
	if was != is {
		*notes = append(*notes, fmt.Sprintf("%s was %v, and is now %v", what, was, is))
	}
}
