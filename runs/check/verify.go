package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Verification does a finished run again from its logged settings, with its stage
// and its scorings, in a folder and a log of its own.
type Verification struct {
	runs.Finished
	Log *runlog.Log
}

// Findings compare a stored run with its repetition.
type Findings struct {
	// Differences are in the results. There are none if the run is verified.
	Differences []string
	// Changes are in the circumstances, and may explain the differences.
	Changes []string
	// Dispute, unless empty, is why the stored run is now stale.
	Dispute string
	// Outputs and Scores count what was compared.
	Outputs, Scores int
}

// Do leaves the stored results as they are, and logs whether they are disputed. If it is
// interrupted, it goes on the next time.
func (v Verification) Do(ctx context.Context) (Findings, error) {
	if kernel := v.Machine.KernelFor(v.Method.Accelerated); v.Run.Precision == experiments.BFloat16 && !kernel.BFloat16 {
		return Findings{}, fmt.Errorf("the run is in bfloat16, which this processor (%s) lacks; verify it on one that has it", kernel.Name)
	}
	plan, err := v.Plan()
	if err != nil {
		return Findings{}, err
	}
	defer plan.Spec.Close()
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

func (v Verification) repeat(ctx context.Context, plan *runs.Plan, dir string) (f Findings, err error) {
	log, err := runlog.Create(ctx, dir)
	if err != nil {
		return f, err
	}
	defer log.Close()
	if _, err := plan.Save(ctx, log, runs.Saving{Replace: true}); err != nil {
		return f, err
	}
	if err := v.Execute(ctx, log, plan.Pending(runlog.Inventory{}, runs.Folders{Out: dir, Cache: v.Cache, Judges: v.Out}, []string{v.Name})); err != nil {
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

	outputs, outputsErr := log.Outputs(ctx, again.ID)
	origin, originErr := v.Log.Origin(ctx, v.Run.ID)
	var machine runs.Machine
	if err := errors.Join(outputsErr, originErr, json.Unmarshal(origin.Machine, &machine)); err != nil {
		return f, err
	}
	if f.compareOutputs(v.Outputs, outputs); len(f.Differences) > 0 {
		f.Dispute = "verify got other outputs"
	}
	f.compareCircumstances(v.Run, again, machine, v.Machine)
	f.compareScores(v.Columns, v.Catalog.Metrics, v.Run, again)
	// Another machine is expected to round differently, and a changed file has a mark of its own.
	if v.Run.Device != again.Device || machine.Kernel.Name != v.Machine.Kernel.Name || machine.GPU != v.Machine.GPU || v.Run.Changed != "" {
		f.Dispute = ""
		return f, nil
	}
	return f, v.Log.Add(ctx, runlog.Disputed{Run: v.Run.ID, Reason: f.Dispute})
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

// judgeRounding is more than one judge's scores differ by between devices. A run may have been scored later, on either.
const judgeRounding = 0.5

func (f *Findings) compareScores(columns []runlog.Column, metrics []experiments.Metric, stored, again *runlog.Run) {
	for _, c := range columns {
		if was, ok := stored.Scores[c.Name]; ok && again.LacksMetric(c.Metric) {
			f.Changes = append(f.Changes, c.Name+" is unavailable here, and was not checked")
		} else if ok {
			f.Scores++
			noteChange(&f.Differences, c.Name, was, again.Scores[c.Name])
			allowed := 0.0
			if slices.ContainsFunc(metrics, func(m experiments.Metric) bool { return m.Name == c.Metric && m.Accelerated }) {
				allowed = judgeRounding
			}
			// A user's program that scores unevenly is no reason to train again.
			if math.Abs(was-again.Scores[c.Name]) > allowed && c.Definition == nil && stored.Details[c.Name].Signature == again.Details[c.Name].Signature {
				f.Dispute = cmp.Or(f.Dispute, "verify got another "+c.Name)
			}
			noteChange(&f.Changes, "the signature of "+c.Name, stored.Details[c.Name].Signature, again.Details[c.Name].Signature)
		} else if c.IsEdited() {
			f.Changes = append(f.Changes, "the files of "+c.Name+", which was not checked")
		}
	}
}

func (f *Findings) compareCircumstances(stored, again *runlog.Run, then, now runs.Machine) {
	noteChange(&f.Changes, "the version of "+stored.Method, stored.Version, again.Version)
	noteChange(&f.Changes, "the device", stored.Device, again.Device)
	noteChange(&f.Changes, "the instruction set", then.Kernel.Name, now.Kernel.Name)
	switch {
	case stored.Changed != "":
		f.Changes = append(f.Changes, "a file that the system reads: "+stored.Changed)
	case len(f.Changes) == 0 && again.Inputs.ID == "" && stored.Recipe != again.Recipe && stored.Recipe != "":
		f.Changes = append(f.Changes, "a metric that chooses checkpoints")
	}
	noteChange(&f.Changes, "the GPU", cmp.Or(then.GPU, "none"), cmp.Or(now.GPU, "none"))
	noteChange(&f.Changes, "the build", stored.Build, again.Build)
}

func noteChange[T comparable](notes *[]string, what string, was, is T) {
	if was != is {
		*notes = append(*notes, fmt.Sprintf("%s was %v, and is now %v", what, was, is))
	}
}
