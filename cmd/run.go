package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

type runOptions struct {
	out           string
	jobs, threads int
	only, set     []string
	dryRun        bool
	device        experiments.Device
}

func (a App) runCommand() *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use:   "run SPEC",
		Short: "Run what a spec still lacks, and report",
		Long: "Run what a spec still lacks, and report.\n\nSPEC is a YAML file or a shipped spec: " +
			strings.Join(experiments.Shipped(), ", ") + ".",
		Args: oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			j, err := a.newJob(c, args[0], o)
			if err != nil {
				return err
			}
			if o.dryRun {
				return j.preview(c.Context())
			}
			return j.run(c.Context())
		},
	}
	outFlag(c, &o.out)
	c.Flags().IntVar(&o.jobs, "jobs", 0, "tasks at once (default: as cores and memory allow)")
	c.Flags().IntVar(&o.threads, "threads", 0, "threads for each task (default: running tasks share all cores)")
	c.Flags().StringSliceVar(&o.only, "only", nil, "work on these `systems` only")
	setFlag(c, &o.set)
	deviceFlag(c, &o.device)
	c.Flags().BoolVar(&o.dryRun, "dry-run", false, "list the work and estimate its time")
	return c
}

// A job is a planned spec, with the choices that the command line made for it.
type job struct {
	name           string
	plan           *runs.Plan
	only           []string
	folders        runs.Folders
	machine        runs.Machine
	limits         runs.Limits
	stdout, stderr io.Writer
}

func (a App) newJob(c *cobra.Command, name string, o runOptions) (*job, error) {
	if o.jobs < 0 || o.threads < 0 {
		return nil, errors.New("--jobs and --threads cannot be negative")
	}
	spec, err := experiments.Load(name, a.catalog(), o.set...)
	if err != nil {
		return nil, err
	}
	j := &job{name: spec.Name, folders: runs.Folders{Out: o.out}, stdout: c.OutOrStdout(), stderr: c.ErrOrStderr()}
	if len(o.only) > 0 {
		if j.only, err = spec.Select(o.only); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	}
	if j.folders.Cache, err = cacheDir(); err != nil {
		return nil, err
	}
	if j.machine, err = a.machine(o.device); err != nil {
		return nil, err
	}
	j.limits = j.machine.Limits(o.jobs, o.threads)
	datasets, err := specDatasets(c.Context(), j.stderr, spec)
	if err != nil {
		return nil, err
	}
	j.plan, err = runs.NewPlan(spec, a.catalog(), datasets, j.machine)
	return j, err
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
	stored, err := log.Inventory(ctx)
	if err != nil {
		return err
	}
	tasks := j.plan.Pending(stored, j.folders, j.only)
	fmt.Fprintln(j.stderr, j.summary(tasks))

	page := newPublisher(ctx, log, j.folders.Out, j.name)
	var failure error
	if len(tasks) > 0 {
		failure = j.execute(ctx, log, tasks, page)
	}
	report, err := page.refresh(ctx)
	if err == nil {
		err = report.WriteText(j.stdout)
		fmt.Fprintf(j.stdout, "\nReport: %s\n", page.path)
	}
	return errors.Join(failure, err)
}

func (j *job) execute(ctx context.Context, log *runlog.Log, tasks []*runs.Task, page publisher) error {
	fmt.Fprintf(j.stderr, "%s fills in as runs finish\n", page.path)
	// Models are most of the heap and make little garbage, so Go's default would
	// double their memory to save almost no time.
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(10))
	}
	display := newDisplay(j.stderr)
	defer display.close()
	watcher := newWatcher(display, tasks)

	var follower sync.WaitGroup
	defer follower.Wait()
	following, stop := context.WithCancel(ctx)
	defer stop()
	follower.Go(func() { page.follow(following, watcher.changed) })

	return runs.Local{Log: log, Machine: j.machine, Limits: j.limits, Watcher: watcher}.Execute(ctx, tasks)
}
