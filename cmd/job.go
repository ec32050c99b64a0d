package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A job is a planned spec, with the choices that the command line made for it.
type job struct {
	name           string
	request        runs.Request
	cluster        clusterOptions
	plan           *runs.Plan
	only           []string
	folders        runs.Folders
	machine        runs.Machine
	limits         runs.Limits
	stdout, stderr io.Writer
}

func (a App) newJob(c *cobra.Command, o runOptions) (*job, error) {
	if o.jobs < 0 || o.threads < 0 || o.cluster.Limit < 0 {
		return nil, errors.New("--jobs, --threads and --array-limit cannot be negative")
	}
	if err := o.cluster.check(c); err != nil {
		return nil, err
	}
	spec, err := a.load(o.request)
	if err != nil {
		return nil, err
	}
	j := &job{
		name: spec.Name, request: o.request, cluster: o.cluster, folders: runs.Folders{Out: o.out},
		stdout: c.OutOrStdout(), stderr: c.ErrOrStderr(),
	}
	if len(o.only) > 0 {
		if j.only, err = spec.Select(o.only); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	}
	if j.folders.Cache, err = cacheDir(); err != nil {
		return nil, err
	}
	if o.cluster.on == onSlurm || o.dryRun {
		j.machine, err = runs.ThisMachine(a.Kernel, o.request.Device) // No GPU need be here.
	} else {
		j.machine, err = a.machine(o.request.Device)
	}
	if err != nil {
		return nil, err
	}
	j.limits = j.machine.Limits(o.jobs, o.threads)
	j.plan, err = a.plan(c.Context(), j.stderr, spec, j.machine)
	return j, err
}

func (a App) load(r runs.Request) (*experiments.Spec, error) {
	return experiments.Load(r.Spec, a.catalog(), r.Set...)
}

func (a App) plan(ctx context.Context, progress io.Writer, spec *experiments.Spec, machine runs.Machine) (*runs.Plan, error) {
	datasets, err := specDatasets(ctx, progress, spec)
	if err != nil {
		return nil, err
	}
	return runs.NewPlan(spec, a.catalog(), datasets, machine)
}

// preview lists the pending work. It creates no log.
func (j *job) preview(ctx context.Context) error {
	var stored runlog.Inventory
	log, err := runlog.Open(ctx, j.folders.Out)
	if err == nil {
		defer log.Close()
		stored, err = log.Inventory(ctx)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	tasks := j.plan.Pending(stored, j.folders, j.only)
	var scorings, unknown int
	for _, t := range tasks {
		switch {
		case t.Kind == runs.ScoreRun:
			scorings++
		case t.Cost == 0:
			fmt.Fprintf(j.stdout, "%8s  %s\n", "-", t)
			if t.Kind != runs.PrepareJudge {
				unknown++
			}
		default:
			fmt.Fprintf(j.stdout, "%8s  %s\n", roughly(t.Cost), t)
		}
	}
	if scorings > 0 {
		fmt.Fprintf(j.stdout, "%8s  and %d scorings\n", "", scorings)
	}
	if unknown > 0 {
		fmt.Fprintf(j.stdout, "%d runs or stages give no estimate, and are not counted.\n", unknown)
	}
	_, err = fmt.Fprintln(j.stdout, j.summary(tasks))
	return err
}

func (j *job) summary(tasks []*runs.Task) string {
	if len(tasks) == 0 {
		return j.name + ": nothing to do"
	}
	if j.cluster.on == onSlurm || j.machine.Device == experiments.CUDA {
		return fmt.Sprintf("%s: %d tasks in %s", j.name, len(tasks), j.plan.Precision) // Only this host's cores have a known pace.
	}
	return fmt.Sprintf("%s: %d tasks in %s, up to %d at once; estimated time %s",
		j.name, len(tasks), j.plan.Precision, j.limits.Jobs, roughly(runs.Estimate(tasks, j.limits)))
}

func roughly(d time.Duration) time.Duration { return max(d.Round(time.Second), time.Second) }

func (j *job) run(ctx context.Context) error {
	log, err := runlog.Create(ctx, j.folders.Out)
	if err != nil {
		return err
	}
	defer log.Close()
	if err := j.plan.Save(ctx, log); err != nil {
		return err
	}
	page, execute := newPublisher(ctx, log, j.folders.Out, j.name), j.runHere
	if j.cluster.on == onSlurm {
		execute = j.runOnSlurm
	}
	failure := execute(ctx, log, page)
	if _, some := errors.AsType[runs.Failure](failure); failure != nil && !some && ctx.Err() == nil {
		return failure // The work did not start, so the tables have no news.
	}
	report, err := page.refresh(ctx)
	if err == nil {
		err = report.WriteText(j.stdout)
		fmt.Fprintf(j.stdout, "\nReport: %s\n", page.path)
	}
	return errors.Join(failure, err)
}

func (j *job) runHere(ctx context.Context, log *runlog.Log, page publisher) error {
	stored, err := log.Inventory(ctx)
	if err != nil {
		return err
	}
	tasks := j.plan.Pending(stored, j.folders, j.only)
	if fmt.Fprintln(j.stderr, j.summary(tasks)); len(tasks) == 0 {
		return nil
	}
	defer collectGarbageSooner(j.machine.Device)()
	return j.follow(ctx, tasks, page, func(w runs.Watcher) error {
		return runs.Local{Log: log, Machine: j.machine, Limits: j.limits, Watcher: w}.Execute(ctx, tasks)
	})
}

// collectGarbageSooner is for training. Models are most of the heap and make little
// garbage, so Go's default would double their memory to save almost no time. On a GPU
// they are not in the heap.
func collectGarbageSooner(device experiments.Device) (restore func()) {
	if os.Getenv("GOGC") != "" || device == experiments.CUDA {
		return func() {}
	}
	usual := debug.SetGCPercent(10)
	return func() { debug.SetGCPercent(usual) }
}

// follow shows how tasks go, and keeps the page up to date, until work returns.
func (j *job) follow(ctx context.Context, tasks []*runs.Task, page publisher, work func(runs.Watcher) error) error {
	fmt.Fprintf(j.stderr, "%s fills in as runs finish\n", page.path)
	display := newDisplay(j.stderr)
	defer display.close()
	watcher := newWatcher(display, tasks)

	var follower sync.WaitGroup
	defer follower.Wait()
	following, stop := context.WithCancel(ctx)
	defer stop()
	follower.Go(func() { page.follow(following, watcher.changed) })
	return work(watcher)
}
