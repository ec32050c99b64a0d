package slurm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// JobsDir has, in the output folder, a folder for each array, and the programs that they run.
const JobsDir = "_slurm"

// A Cluster has Slurm execute a plan. Each folder's steps are one job. Judges and
// stages go first, and then runs, each with its levels and scorings.
type Cluster struct {
	Log     *runlog.Log
	Plan    *runs.Plan
	Folders runs.Folders
	Only    []string
	// Request is how the plan was asked for, so that each job can make it again.
	Request Request
	// Command makes this program call [ReadTicket] on the array's folder, which follows it.
	Command []string
	Options Options
	Threads int
}

// Submit gives a job to all pending work that has none in the queue. It returns a
// step for each job, old or new.
func (c Cluster) Submit(ctx context.Context) ([]*runs.Step, error) {
	release, err := runlog.Lock(ctx, runlog.WorkDir(c.Folders.Out, "submission"))
	if err != nil {
		return nil, err
	}
	defer release()
	s := submission{Cluster: c}
	if s.queued, err = c.queued(ctx); err != nil {
		return nil, err
	}
	stored, err := c.Log.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	pending, err := c.Plan.Schedule(ctx, stored, c.Folders, c.Only)
	if err != nil {
		return nil, err
	}
	all := bundles(pending)
	if err := s.recall(ctx, all); err != nil {
		return nil, err
	}
	var (
		steps  []*runs.Step
		arrays = map[arrayKind][]bundle{}
	)
	for _, b := range all {
		steps = append(steps, b[0])
		if _, ok := s.queued[b.work()]; !ok {
			arrays[kindOf(b)] = append(arrays[kindOf(b)], b)
		}
	}
	for _, kind := range slices.SortedFunc(maps.Keys(arrays), arrayKind.compare) {
		for array := range slices.Chunk(arrays[kind], MaxArray) {
			if err := s.submit(ctx, array); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

// queued returns the jobs that may yet do their work. It waits for any that is being
// stopped, since only then is it known whether the job is requeued.
func (c Cluster) queued(ctx context.Context) (map[string]runlog.Job, error) {
	for {
		jobs, err := Poll(ctx, c.Log)
		maps.DeleteFunc(jobs, func(_ string, j runlog.Job) bool { return !IsQueued(j) })
		stopping := slices.ContainsFunc(slices.Collect(maps.Values(jobs)), func(j runlog.Job) bool { return j.State == Completing })
		if err != nil || !stopping {
			return jobs, err
		}
		if err := sleep(ctx, time.Second); err != nil {
			return nil, err
		}
	}
}

type submission struct {
	Cluster
	queued map[string]runlog.Job // by work
}

// recall cancels the jobs that have not started, and would start too early: what
// they need has lost its job, and they know nothing of the one that replaces it.
func (s submission) recall(ctx context.Context, all []bundle) error {
	orphaned := map[string]bool{}
	for _, b := range all {
		_, ok := s.queued[b.work()]
		orphaned[b.work()] = !ok
	}
	var ids []string
	for _, b := range all {
		if j := s.queued[b.work()]; j.State == Pending && slices.ContainsFunc(b.needs(), func(work string) bool { return orphaned[work] }) {
			ids = append(ids, j.ID)
			delete(s.queued, j.Work)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return Cancel(ctx, ids...)
}

// jobMemory is what a job needs besides its model: the datasets and the judges.
const jobMemory = 2 << 30

func (s submission) submit(ctx context.Context, array []bundle) error {
	name := filepath.Join(JobsDir, time.Now().UTC().Format("20060102-150405.000000"))
	dir, err := filepath.Abs(filepath.Join(s.Folders.Out, name))
	if err != nil {
		return err
	}
	program, err := keepProgram(filepath.Dir(dir))
	if err != nil {
		return err
	}
	a := Array{
		Dir: dir, Command: slices.Concat([]string{program}, s.Command, []string{dir}),
		Size: len(array), CPUs: max(s.Threads, 1), GPU: array[0][0].Device == experiments.CUDA,
	}
	for i, b := range array {
		if err := s.writeTicket(ctx, filepath.Join(dir, strconv.Itoa(i)), b); err != nil {
			return err
		}
		a.Memory = max(a.Memory, jobMemory+b[0].Memory*3/2)
		for _, work := range b.needs() {
			if j, ok := s.queued[work]; ok && !slices.Contains(a.After, j.Array()) {
				a.After = append(a.After, j.Array())
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// A job that Slurm has taken must reach the log.
	id, err := s.Options.Submit(context.WithoutCancel(ctx), a)
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	jobs := make([]runlog.Job, len(array))
	for i, b := range array {
		jobs[i] = runlog.Job{Work: b.work(), ID: fmt.Sprintf("%s_%d", id, i), Dir: filepath.Join(name, strconv.Itoa(i)), State: Pending}
		s.queued[b.work()] = jobs[i]
	}
	if err := s.Log.SaveJobs(ctx, jobs); err != nil {
		return errors.Join(err, Cancel(context.WithoutCancel(ctx), id))
	}
	return nil
}

// keepProgram copies this program to where the nodes see it, and no new build replaces it.
func keepProgram(dir string) (string, error) {
	hash, err := runs.ProgramHash()
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("build-%.8x", hash), filepath.Base(self))
	if runs.Exists(path) {
		return path, nil
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return path, whole.WriteFile(path, program, 0o777)
}
