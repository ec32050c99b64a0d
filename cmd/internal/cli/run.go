package cli

import (
	"cmp"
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

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

// An invocation is a planned spec, with the choices that the command line made for it.
type invocation struct {
	name           string
	request        slurm.Request
	cluster        clusterOptions
	plan           *runs.Plan
	only           []string
	replace        bool
	markStale      func(*runlog.Log)
	folders        runs.Folders
	machine        runs.Machine
	limits         local.Limits
	stdout, stderr io.Writer
}

func (a Program) newInvocation(c *cobra.Command, o runOptions) (*invocation, error) {
	if o.jobs < 0 || o.threads < 0 || o.cluster.Limit < 0 {
		return nil, errors.New("--jobs, --threads and --array-limit cannot be negative")
	}
	if err := o.cluster.check(c); err != nil {
		return nil, err
	}
	s, err := a.load(o.request)
	if err != nil {
		return nil, err
	}
	j := &invocation{
		name: s.Name, request: o.request, cluster: o.cluster, folders: runs.Folders{Out: o.out},
		stdout: c.OutOrStdout(), stderr: c.ErrOrStderr(), replace: o.replace,
		markStale: func(log *runlog.Log) { a.markStale(c.Context(), c.ErrOrStderr(), log) },
	}
	if len(o.only) > 0 {
		if j.only, err = s.Select(o.only); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	}
	if o.settle {
		if err := j.settle(c.Context(), s); err != nil {
			return nil, err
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
	j.limits = local.LimitsOn(j.machine, o.jobs, o.threads)
	if j.plan, err = a.plan(c.Context(), j.stderr, s, j.machine); err == nil && o.settle {
		err = j.checkSettling(c.Context())
	}
	return j, err
}

func (a Program) load(r slurm.Request) (*spec.Spec, error) {
	s, err := spec.Load(r.Spec, a.Catalog, r.Set...)
	if err == nil {
		s.Seedings = r.Seedings
	}
	return s, err
}

func (a Program) plan(ctx context.Context, stderr io.Writer, s *spec.Spec, machine runs.Machine) (*runs.Plan, error) {
	datasets, err := loadFor(ctx, stderr, s)
	if err != nil {
		return nil, err
	}
	return runs.NewPlan(s, a.Catalog, datasets, machine)
}

// preview lists the pending work. It creates no log.
func (j *invocation) preview(ctx context.Context) error {
	var stored runlog.Inventory
	log, err := runlog.Open(ctx, j.folders.Out)
	if err == nil {
		defer log.Close()
		stored, err = log.Inventory(ctx)
		err = cmp.Or(err, j.plan.RecallFrom(ctx, log))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	steps, err := j.plan.Schedule(ctx, stored, j.folders, j.only)
	if err != nil {
		return err
	}
	var scorings, unknown int
	for _, t := range steps {
		switch {
		case t.Kind == runs.ScoreRun:
			scorings++
		case t.Time == 0:
			fmt.Fprintf(j.stdout, "%8s  %s\n", "-", t)
			if t.Kind != runs.PrepareJudge {
				unknown++
			}
		default:
			fmt.Fprintf(j.stdout, "%8s  %s\n", roughly(t.Time), t)
		}
	}
	if scorings > 0 {
		fmt.Fprintf(j.stdout, "%8s  and %d scorings\n", "", scorings)
	}
	if unknown > 0 {
		fmt.Fprintf(j.stdout, "%d runs or stages give no estimate, and are not counted.\n", unknown)
	}
	if err := j.quote(steps); err != nil {
		return err
	}
	if systems := j.plan.Undecided(j.only); len(systems) > 0 {
		fmt.Fprintf(j.stdout, "Runs on test follow the choice on dev, and are not counted: %s.\n", strings.Join(systems, ", "))
	}
	_, err = fmt.Fprintln(j.stdout, j.summary(steps))
	return err
}

func (j *invocation) summary(steps []*runs.Step) string {
	if len(steps) == 0 {
		return j.name + ": nothing to do"
	}
	if j.cluster.on == onSlurm || j.machine.Device == experiments.CUDA {
		return fmt.Sprintf("%s: %d steps in %s", j.name, len(steps), j.plan.Precision) // Only this host's cores have a known pace.
	}
	return fmt.Sprintf("%s: %d steps in %s, up to %d at once; estimated time %s",
		j.name, len(steps), j.plan.Precision, j.limits.Jobs, roughly(local.Estimate(steps, j.limits)))
}

func roughly(d time.Duration) time.Duration { return max(d.Round(time.Second), time.Second) }

func (j *invocation) run(ctx context.Context) error {
	log, err := runlog.Create(ctx, j.folders.Out)
	if err != nil {
		return err
	}
	defer log.Close()
	saving := runs.Saving{Only: j.only, Replace: j.replace}
	notes, err := j.plan.Save(ctx, log, saving)
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(j.stderr, note)
	}
	page, execute := newPublisher(ctx, log, j.name), j.runHere
	if j.cluster.on == onSlurm {
		execute = j.runOnSlurm
	}
	failure := execute(ctx, log, page)
	if _, some := errors.AsType[local.Failure](failure); failure != nil && !some && ctx.Err() == nil {
		return failure // The work did not start, so the tables have no news.
	}
	if ctx.Err() == nil {
		chosen, err := j.plan.Decide(ctx, log, saving)
		if err == nil && len(chosen) > 0 {
			j.only = chosen // What has just failed is not tried again.
			err = execute(ctx, log, page)
		}
		failure = errors.Join(failure, err)
	}
	j.plan.Spec.Close() // Until a metric's program ends, the files that it has written pass for edits.
	j.markStale(log)
	report, err := page.refresh(ctx)
	if err == nil {
		err = report.WriteBrief(j.stdout)
		fmt.Fprintf(j.stdout, "Report: %s\n", page.path)
	}
	return errors.Join(failure, err)
}

func (j *invocation) runHere(ctx context.Context, log *runlog.Log, page publisher) error {
	stored, err := log.Inventory(ctx)
	if err != nil {
		return err
	}
	steps, err := j.plan.Schedule(ctx, stored, j.folders, j.only)
	if err != nil {
		return err
	}
	if fmt.Fprintln(j.stderr, j.summary(steps)); len(steps) == 0 {
		return nil
	}
	defer collectGarbageSooner(j.machine.Device)()
	execute := func(w local.Watcher) error {
		return local.Executor{Log: log, Machine: j.machine, Limits: j.limits, Watcher: w}.Execute(ctx, steps)
	}
	failure := j.follow(ctx, steps, page, execute)
	if stored, err = log.Inventory(ctx); err != nil {
		return cmp.Or(failure, err)
	}
	if steps = runs.Rescorings(j.plan.Pending(stored, j.folders, j.only)); len(steps) == 0 {
		return failure
	}
	fmt.Fprintln(j.stderr, "The judge of some earlier scores is not here, so their runs are scored by the present one too.")
	return cmp.Or(failure, j.follow(ctx, steps, page, execute))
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

// follow shows how steps go, and keeps the page up to date, until work returns.
func (j *invocation) follow(ctx context.Context, steps []*runs.Step, page publisher, work func(local.Watcher) error) error {
	fmt.Fprintf(j.stderr, "%s fills in as runs finish\n", page.path)
	display := progress.New(j.stderr)
	defer display.Close()
	watcher := progress.NewWatcher(display, steps)

	var follower sync.WaitGroup
	defer follower.Wait()
	following, stop := context.WithCancel(ctx)
	defer stop()
	follower.Go(func() { page.follow(following, watcher.Changed) })
	return work(watcher)
}

type runOptions struct {
	out                     string
	jobs, threads           int
	only                    []string
	dryRun, replace, settle bool
	request                 slurm.Request
	cluster                 clusterOptions
}

func (a Program) runCommand() *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use:   "run SPEC",
		Short: "Run what a spec still lacks, and report",
		Long: "Run what a spec still lacks, and report.\n\nSPEC is a YAML file or a shipped spec: " +
			strings.Join(spec.Shipped(), ", ") + ".",
		Example: `  ctrltext run sample
  ctrltext run reproduce --only lstm+cover --set seeds=1
  ctrltext run paper --on slurm --device cuda --partition gpu --time 4:00:00 --array-limit 8`,
		Args: oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			o.request.Spec = args[0]
			j, err := a.newInvocation(c, o)
			if err != nil {
				return err
			}
			defer j.plan.Spec.Close()
			if j.plan.Disown(printedTo(c)); o.dryRun {
				return j.preview(c.Context())
			}
			return j.run(c.Context())
		},
	}
	outFlag(c, &o.out)
	c.Flags().IntVar(&o.jobs, "jobs", 0, "steps at once (default: as cores and memory allow)")
	c.Flags().IntVar(&o.threads, "threads", 0, "threads for each step (default: running steps share all cores)")
	c.Flags().StringSliceVar(&o.only, "only", nil, "work on these `systems` only")
	setFlag(c, &o.request.Set)
	deviceFlag(c, &o.request.Device)
	c.Flags().BoolVar(&o.dryRun, "dry-run", false, "list the work, and estimate its time, calls and tokens")
	c.Flags().BoolVar(&o.replace, "replace", false, "make the experiment this plan and nothing more, even if another spec has its name")
	c.Flags().BoolVar(&o.settle, "settle", false, "run just the further seeds that the open claims ask for")
	c.MarkFlagsMutuallyExclusive("settle", "only")
	c.MarkFlagsMutuallyExclusive("settle", "replace")
	o.cluster.addFlags(c)
	return c
}
