package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	// maxPause bounds the time between polls, which grows so as to spare the controller.
	maxPause = 20 * time.Second
	// maxSilence is how many polls in a row a busy controller may leave unanswered.
	maxSilence = 5
)

// IsQueued says whether a job may yet do its work.
func IsQueued(j runlog.Job) bool { return !j.Ended && !IsOver(j.State) }

// JobLog names the file of a job's output.
func JobLog(out string, j runlog.Job) string { return filepath.Join(out, j.Dir, LogFile) }

// Poll asks Slurm about the jobs that may still be queued, collects all results,
// and returns the jobs by their work.
func Poll(ctx context.Context, log *runlog.Log) (map[string]runlog.Job, error) {
	return poll(ctx, log, isUnsettled)
}

// isUnsettled is also true of a completed job whose last files have yet to show.
func isUnsettled(j runlog.Job) bool { return IsQueued(j) || !j.Ended && j.State == Completed }

func poll(ctx context.Context, log *runlog.Log, wanted func(runlog.Job) bool) (map[string]runlog.Job, error) {
	jobs, err := log.Jobs(ctx)
	if err != nil {
		return nil, err
	}
	var changed []runlog.Job
	states, failures := map[string]map[string]string{}, map[string]error{} // by cluster
	for _, j := range jobs {
		if !wanted(j) {
			continue
		}
		if states[j.Cluster] == nil {
			states[j.Cluster], failures[j.Cluster] = statesOn(ctx, j.Cluster)
		}
		if err := failures[j.Cluster]; err != nil && j.State != Gone {
			return jobs, err
		}
		if state := cmp.Or(states[j.Cluster][j.ID], Gone); state != j.State {
			j.State = state
			changed = append(changed, j)
		}
	}
	if len(states) == 0 {
		return jobs, log.Collect(ctx)
	}
	// Results are read after states, so a job that is over has left all that it will.
	if err := errors.Join(log.UpdateJobs(ctx, changed), log.Collect(ctx)); err != nil {
		return jobs, err
	}
	return log.Jobs(ctx)
}

// Wait follows the jobs, and submits the held ones as room comes free. It returns an
// error unless the plan is then done.
func (s *Submission) Wait(ctx context.Context, watcher local.Watcher) error {
	var first error
	c := s.cluster
	waiting, started := slices.Clone(s.Steps), map[*runs.Step]bool{}
	for pause, silence := time.Second/2, 0; len(waiting) > 0; pause = min(pause*9/8, maxPause) {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		// A job that is submitted now must be in this poll, or its forerunner would pass for it.
		refusal := s.topUp(ctx)
		jobs, err := Poll(ctx, c.Log)
		if err = cmp.Or(err, refusal); err != nil {
			if silence++; silence == maxSilence {
				return fmt.Errorf("%w; the jobs go on, and the same command waits for them again", err)
			}
			continue
		}
		silence = 0
		waiting = slices.DeleteFunc(waiting, func(t *runs.Step) bool {
			if _, submitted := s.jobs[t.Work()]; !submitted {
				return false
			}
			j := jobs[t.Work()]
			// A shared file system may be slow to show the last files of a job that has completed.
			over := j.Ended || IsOver(j.State) && j.State != Completed
			if !started[t] && (over || j.State == Running) {
				started[t] = true
				watcher.Started(t)
			}
			if over {
				first = cmp.Or(first, c.outcome(j))
				watcher.Ended(t, c.outcome(j))
			}
			return over
		})
	}
	stored, err := c.Log.Inventory(ctx)
	if left := len(bundles(runs.Owed(c.Plan.Pending(stored, c.Folders, c.Only), stored))); err == nil && left > 0 {
		return local.Failure{Failed: left, Of: len(s.Steps), First: cmp.Or(first, errors.New("a job from an earlier command did only part of it"))}
	}
	return err
}

func (c Cluster) outcome(j runlog.Job) error {
	if j.Ended && j.Error == "" {
		return nil
	}
	return fmt.Errorf("%s\n  log: %s", cmp.Or(j.Error, Describe(j)), JobLog(c.Folders.Out, j))
}

// Describe says where a job stands.
func Describe(j runlog.Job) string {
	if j.Cluster != "" {
		return fmt.Sprintf("Slurm job %s on %s is %s", j.ID, j.Cluster, j.State)
	}
	return fmt.Sprintf("Slurm job %s is %s", j.ID, j.State)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
