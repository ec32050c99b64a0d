package slurm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const ticketFile = "ticket.json"

// A Request is what a command line says of a plan. Its paths are relative to the
// working folder, which a job shares with the command that submitted it.
type Request struct {
	Spec     string
	Set      []string
	Seedings []spec.Seeding
	Device   experiments.Device
}

// A Ticket tells a Slurm job what to do.
type Ticket struct {
	Request Request
	Folders runs.Folders
	// Kernel is the submitting host's, which the runs' identities name.
	Kernel runs.Kernel
	// Device is the job's own.
	Device  experiments.Device
	Threads int
	// Steps has the keys of the job's steps.
	Steps []string
	// Runs has the runs of those steps, as the log knows them.
	Runs []runlog.Known
	// Needs has, by work, the jobs that this one waits for.
	Needs map[string]runlog.Job

	dir string
}

func (s *Submission) writeTicket(ctx context.Context, dir string, b bundle) error {
	c := s.cluster
	t := Ticket{
		Request: c.Request, Folders: c.Folders, Kernel: c.Plan.Machine.Kernel,
		Device: kindOf(b).device, Threads: max(c.Threads, 1), Runs: c.Plan.Recalled(b), Needs: map[string]runlog.Job{},
	}
	for _, step := range b {
		t.Steps = append(t.Steps, step.Key)
	}
	for _, work := range b.needs() {
		if j, ok := s.jobs[work]; ok {
			t.Needs[work] = j
		}
	}
	encoded, err := json.Marshal(t)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, ticketFile), encoded, 0o666), c.lendOutputs(ctx, dir, b))
}

// lendOutputs gives a job the stored outputs that it is to score, as it cannot read the log.
func (c Cluster) lendOutputs(ctx context.Context, dir string, b bundle) error {
	outbox, err := runlog.OpenOutbox(dir)
	if err != nil {
		return err
	}
	var has []string
	for _, t := range b {
		has = append(has, t.Key)
	}
	for _, t := range b {
		if t.Kind == runs.ScoreRun && !slices.Contains(has, t.Run) {
			has = append(has, t.Run)
			outputs, err := c.Log.Outputs(ctx, t.Run)
			if err = cmp.Or(err, outbox.Add(ctx, runlog.Finished{Run: t.Run, Result: runlog.Result{Outputs: outputs}})); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadTicket returns the ticket of this process's job, given the folder of its array.
func ReadTicket(array string) (Ticket, error) {
	t := Ticket{dir: filepath.Join(array, Index())}
	encoded, err := os.ReadFile(filepath.Join(t.dir, ticketFile))
	if err != nil {
		return t, fmt.Errorf("this is not a job that `ctrltext run --on slurm` submitted: %w", err)
	}
	return t, json.Unmarshal(encoded, &t)
}

// Serve does the job's steps, and leaves its results and its end in its outbox.
// A job that is interrupted has not ended, and goes on if it starts again.
func (t Ticket) Serve(ctx context.Context, plan func() (*runs.Plan, error), watch func([]*runs.Step) local.Watcher) error {
	outbox, err := runlog.OpenOutbox(t.dir)
	if err != nil {
		return err
	}
	p, err := plan()
	if err == nil {
		err = t.execute(ctx, p, outbox, watch)
	}
	switch {
	case err == nil:
		return outbox.End(ctx, "")
	case ctx.Err() != nil:
		return err
	default:
		return errors.Join(err, outbox.End(ctx, err.Error()))
	}
}

func (t Ticket) execute(ctx context.Context, p *runs.Plan, outbox runs.Store, watch func([]*runs.Step) local.Watcher) error {
	steps, err := t.stepsOf(ctx, p)
	if err != nil {
		return err
	}
	limits := local.Limits{Cores: t.Threads, Jobs: 1, Threads: t.Threads}
	err = local.Executor{Log: outbox, Machine: p.Machine, Limits: limits, Watcher: watch(steps)}.Execute(ctx, steps)
	if failure, ok := errors.AsType[local.Failure](err); ok {
		// Whoever shows the error names the job, by its first step.
		return errors.New(strings.TrimPrefix(failure.First.Error(), steps[0].String()+": "))
	}
	return err
}

// stepsOf picks the job's steps from the plan, with the judges that they load.
func (t Ticket) stepsOf(ctx context.Context, p *runs.Plan) ([]*runs.Step, error) {
	p.Recall(t.Runs)
	all := p.Pending(runlog.Inventory{}, t.Folders, nil)
	var own []*runs.Step
	for _, key := range t.Steps {
		switch i := slices.IndexFunc(all, func(step *runs.Step) bool { return step.Key == key }); {
		case i >= 0 && (p.Machine.Kernel == t.Kernel || !all[i].TrainsJudge()):
			own = append(own, all[i])
		case runs.IsSealed(runlog.WorkDir(t.Folders.Out, key)): // a stage that is built
		case p.Machine.Kernel != t.Kernel:
			return nil, fmt.Errorf("this node has the instruction set %+v, but the submitting host has %+v, and results depend on it; "+
				"submit from a like node or with GODEBUG=cpu.avx512f=off, or choose nodes with --sbatch=--constraint=NAME", p.Machine.Kernel, t.Kernel)
		default:
			return nil, errors.New("the spec, its data or a file that it uses has changed since the job was submitted; submit it again")
		}
	}
	steps, deadline := slices.Clone(own), time.Now().Add(visibleWithin)
	for _, step := range own {
		// A run that is not the job's own is done, and its outputs are lent.
		step.Needs = slices.DeleteFunc(step.Needs, func(need *runs.Step) bool { return need.Kind == runs.RunSystem && !slices.Contains(own, need) })
		for _, need := range step.Needs {
			if slices.Contains(steps, need) {
				continue
			}
			if err := t.await(ctx, need, deadline); err != nil {
				need.Action = missing{err}
			}
			steps = append(steps, need)
		}
	}
	return steps, ctx.Err()
}
