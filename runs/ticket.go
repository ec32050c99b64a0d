package runs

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

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

const ticketFile = "ticket.json"

// A Request is what a command line says of a plan. Its paths are relative to the
// working folder, which a job shares with the command that submitted it.
type Request struct {
	Spec   string
	Set    []string
	Device experiments.Device
}

// A Ticket tells a Slurm job what to do.
type Ticket struct {
	Request Request
	Folders Folders
	// Kernel is the submitting host's, which the runs' identities name.
	Kernel Kernel
	// Device is the job's own.
	Device  experiments.Device
	Threads int
	// Tasks has the keys of the job's tasks.
	Tasks []string
	// Needs has, by work, the folders of the jobs that this one waits for.
	Needs map[string]string

	dir string
}

func (s submission) writeTicket(ctx context.Context, dir string, b bundle) error {
	t := Ticket{
		Request: s.Request, Folders: s.Folders, Kernel: s.Plan.machine.Kernel,
		Device: kindOf(b).device, Threads: max(s.Threads, 1), Needs: map[string]string{},
	}
	for _, task := range b {
		t.Tasks = append(t.Tasks, task.key)
	}
	for _, work := range b.needs() {
		if j, ok := s.queued[work]; ok {
			t.Needs[work] = filepath.Join(s.Folders.Out, j.Dir)
		}
	}
	encoded, err := json.Marshal(t)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, ticketFile), encoded, 0o666), s.lendOutputs(ctx, dir, b))
}

// lendOutputs gives a job the stored outputs that it is to score, as it cannot read the log.
func (s submission) lendOutputs(ctx context.Context, dir string, b bundle) error {
	outbox, err := runlog.OpenOutbox(dir)
	if err != nil {
		return err
	}
	var has []string
	for _, t := range b {
		has = append(has, t.key)
	}
	for _, t := range b {
		if job, ok := t.job.(scoreJob); ok && !slices.Contains(has, job.run.id) {
			has = append(has, job.run.id)
			outputs, err := s.Log.Outputs(ctx, job.run.id)
			if err = cmp.Or(err, outbox.FinishRun(ctx, job.run.id, runlog.Result{Outputs: outputs})); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadTicket returns the ticket of this process's job, given the folder of its array.
func ReadTicket(array string) (Ticket, error) {
	t := Ticket{dir: filepath.Join(array, slurm.Index())}
	encoded, err := os.ReadFile(filepath.Join(t.dir, ticketFile))
	if err != nil {
		return t, fmt.Errorf("this is not a job that `ctrltext run --on slurm` submitted: %w", err)
	}
	return t, json.Unmarshal(encoded, &t)
}

// Serve does the job's tasks, and leaves its results and its end in its outbox.
// A job that is interrupted has not ended, and goes on if it starts again.
func (t Ticket) Serve(ctx context.Context, plan func() (*Plan, error), watch func([]*Task) Watcher) error {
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

func (t Ticket) execute(ctx context.Context, p *Plan, outbox Store, watch func([]*Task) Watcher) error {
	tasks, err := t.tasksOf(p)
	if err != nil {
		return err
	}
	limits := Limits{Cores: t.Threads, Jobs: 1, Threads: t.Threads}
	err = Local{Log: outbox, Machine: p.machine, Limits: limits, Watcher: watch(tasks)}.Execute(ctx, tasks)
	if failure, ok := errors.AsType[Failure](err); ok {
		// Whoever shows the error names the job, by its first task.
		return errors.New(strings.TrimPrefix(failure.First.Error(), tasks[0].String()+": "))
	}
	return err
}

// tasksOf picks the job's tasks from the plan, with the judges that they load.
func (t Ticket) tasksOf(p *Plan) ([]*Task, error) {
	all := p.Pending(runlog.Inventory{}, t.Folders, nil)
	var own []*Task
	for _, key := range t.Tasks {
		switch i := slices.IndexFunc(all, func(task *Task) bool { return task.key == key }); {
		case i >= 0:
			own = append(own, all[i])
		case isSealed(runlog.WorkDir(t.Folders.Out, key)): // a stage that is built
		case p.machine.Kernel != t.Kernel:
			return nil, fmt.Errorf("this node has the instruction set %+v, but the submitting host has %+v, and results depend on it; "+
				"submit from a like node, or choose nodes with --sbatch=--constraint=NAME", p.machine.Kernel, t.Kernel)
		default:
			return nil, errors.New("the spec, its data or a file that it uses has changed since the job was submitted; submit it again")
		}
	}
	tasks := slices.Clone(own)
	for _, task := range own {
		// A run that is not the job's own is done, and its outputs are lent.
		task.needs = slices.DeleteFunc(task.needs, func(need *Task) bool { return need.Kind == RunSystem && !slices.Contains(own, need) })
		for _, need := range task.needs {
			if slices.Contains(tasks, need) {
				continue
			}
			if !isSealed(need.dir) {
				need.job = missingJob{t.lacking(need)}
			}
			tasks = append(tasks, need)
		}
	}
	return tasks, nil
}

// lacking says why another job has not done a task.
func (t Ticket) lacking(need *Task) error {
	if dir := t.Needs[need.work()]; dir != "" {
		if outbox, err := runlog.OpenOutbox(dir); err == nil && outbox.Failure() != "" {
			return errors.New(outbox.Failure())
		}
		return fmt.Errorf("its job was stopped before it was done; see %s", filepath.Join(dir, slurm.LogFile))
	}
	return fmt.Errorf("its result is not in %s, which all nodes must share", need.dir)
}

// A missingJob takes the place of work that another job should have done.
type missingJob struct{ cause error }

func (j missingJob) do(context.Context, worker) error       { return j.cause }
func (missingJob) skip(context.Context, Store, error) error { return nil }
