package cli

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

// The places that work can be done.
const (
	onLocal = "local"
	onSlurm = "slurm"
)

// jobCommandName is the hidden command that a Slurm job runs.
const jobCommandName = "slurm-job"

type clusterOptions struct {
	on     string
	detach bool
	slurm.Options
}

func (o *clusterOptions) addFlags(c *cobra.Command) {
	o.on = onLocal
	choiceFlag(c, "on", &o.on, "where the work is done", onLocal, onSlurm)
	flags := c.Flags()
	flags.BoolVar(&o.detach, "detach", false, "Slurm: submit the jobs, and do not wait")
	flags.StringVar(&o.Partition, "partition", "", "Slurm: the partition (default: the cluster's)")
	flags.StringVar(&o.Time, "time", "", "Slurm: the time limit, after which a job is requeued and resumes (default: the partition's)")
	flags.StringVar(&o.Memory, "mem", "", "Slurm: each job's memory, such as 8G (default: from a short probe)")
	flags.IntVar(&o.Limit, "array-limit", 0, "Slurm: the most jobs of one array that run at once (default: no limit)")
	flags.StringVar(&o.Gres, "gres", "", "Slurm: what a GPU job asks for in place of --gpus=1, such as gpu:a100:1")
	flags.StringArrayVar(&o.Extra, "sbatch", nil, "Slurm: one more `argument` for sbatch, as in --sbatch=--account=lab")
}

// check refuses the flags that would have no effect.
func (o *clusterOptions) check(c *cobra.Command) error {
	if o.on == onSlurm && c.Flags().Changed("jobs") {
		return errors.New("--jobs is for this host; on Slurm, give --array-limit")
	}
	for _, name := range []string{"detach", "partition", "time", "mem", "array-limit", "gres", "sbatch"} {
		if o.on != onSlurm && c.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --on slurm", name)
		}
	}
	return nil
}

func (j *invocation) runOnSlurm(ctx context.Context, log *runlog.Log, page publisher) error {
	cluster := slurm.Cluster{
		Log: log, Plan: j.plan, Folders: j.folders, Only: j.only, Request: j.request,
		Command: []string{jobCommandName}, Options: j.cluster.Options, Threads: j.limits.Threads,
	}
	submission, err := cluster.Submit(ctx)
	if err != nil {
		return err
	}
	steps, held := submission.Steps, submission.Held()
	if len(steps) == 0 {
		fmt.Fprintln(j.stderr, j.summary(nil))
		return nil
	}
	fmt.Fprintf(j.stderr, "%s: %d jobs in %s are in Slurm's queue, and go on without this command. Repeat it to wait for them;\n"+
		"`ctrltext status` shows them, and `scancel --me --name ctrltext` stops them.\n", j.name, len(steps)-held, j.plan.Precision)
	if held > 0 {
		fmt.Fprintf(j.stderr, "The cluster's limit leaves no room for %d more. Those are submitted as others end, but only while this command waits.\n", held)
	}
	if j.cluster.detach {
		if systems := j.plan.Undecided(j.only); len(systems) > 0 {
			fmt.Fprintf(j.stderr, "Repeat it once they have ended, to choose on dev and submit the runs on test of: %s.\n", strings.Join(systems, ", "))
		}
		return nil
	}
	return j.follow(ctx, steps, page, func(w local.Watcher) error { return submission.Wait(ctx, w) })
}

func (a Program) jobCommand() *cobra.Command {
	return &cobra.Command{
		Use:    jobCommandName + " ARRAY",
		Short:  "Do the work of one Slurm job that `run --on slurm` has submitted",
		Hidden: true,
		Args:   oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			ticket, err := slurm.ReadTicket(args[0])
			if err != nil {
				return err
			}
			timed, stop := signal.NotifyContext(c.Context(), slurm.Warning)
			defer stop()
			if err = a.serve(timed, c, ticket); err == nil || timed.Err() == nil || c.Context().Err() != nil {
				return err
			}
			fmt.Fprintln(c.ErrOrStderr(), "the time limit is near, so the job has saved its work and goes back in the queue")
			return errors.Join(err, slurm.Requeue(context.WithoutCancel(timed)))
		},
	}
}

func (a Program) serve(ctx context.Context, c *cobra.Command, ticket slurm.Ticket) error {
	defer collectGarbageSooner(ticket.Device)()
	display := progress.New(c.ErrOrStderr())
	defer display.Close()
	s := new(spec.Spec)
	defer func() { s.Close() }()
	return ticket.Serve(ctx, func() (*runs.Plan, error) {
		machine, err := a.machine(ticket.Device)
		if err != nil {
			return nil, err
		}
		// The plan is the same whether or not this job has a GPU.
		machine.Device = ticket.Request.Device
		loaded, err := a.load(ticket.Request)
		if err != nil {
			return nil, err
		}
		s = loaded
		return a.plan(ctx, c.ErrOrStderr(), s, machine)
	}, func(steps []*runs.Step) local.Watcher { return progress.NewWatcher(display, steps) })
}
