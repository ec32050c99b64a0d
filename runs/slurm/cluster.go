package slurm

import (
	"context"
	"maps"
	"slices"
	"time"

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

// Submit gives a job to all pending work that has none in the queue, as far as the
// cluster's limits allow.
func (c Cluster) Submit(ctx context.Context) (*Submission, error) {
	release, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	s := &Submission{cluster: c, largest: maxArray}
	if s.jobs, err = c.queued(ctx); err != nil {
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
	for _, b := range all {
		s.Steps = append(s.Steps, b[0])
	}
	s.held = slices.DeleteFunc(all, s.hasJob)
	slices.SortStableFunc(s.held, func(a, b bundle) int { return kindOf(a).compare(kindOf(b)) })
	return s, s.fill(ctx, maxArray)
}

// lock keeps two commands from submitting the same work.
func (c Cluster) lock(ctx context.Context) (release func(), _ error) {
	return runlog.Lock(ctx, runlog.WorkDir(c.Folders.Out, "submission"))
}

// queued returns the jobs that may yet do their work. It waits for any that is being
// stopped, since only then is it known whether the job is requeued.
func (c Cluster) queued(ctx context.Context) (map[string]runlog.Job, error) {
	for {
		// Whoever called a job gone may not have been able to see it, as on another cluster.
		jobs, err := poll(ctx, c.Log, func(j runlog.Job) bool { return isUnsettled(j) || !j.Ended && j.State == Gone })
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

// recall cancels the jobs that have not started, and would start too early: what
// they need has lost its job, and they know nothing of the one that replaces it.
func (s *Submission) recall(ctx context.Context, all []bundle) error {
	orphaned := map[string]bool{}
	for _, b := range all {
		orphaned[b.work()] = !s.hasJob(b)
	}
	var early []runlog.Job
	for _, b := range all {
		if j := s.jobs[b.work()]; j.State == Pending && slices.ContainsFunc(b.needs(), func(work string) bool { return orphaned[work] }) {
			early = append(early, j)
			delete(s.jobs, j.Work)
		}
	}
	return cancel(ctx, early)
}
