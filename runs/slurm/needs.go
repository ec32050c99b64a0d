package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// visibleWithin outlasts the minute for which NFS, by default, remembers that a file is missing.
const visibleWithin = 70 * time.Second

// await returns nil once another job's work is seen to be done, and else says why it is not.
func (t Ticket) await(ctx context.Context, need *runs.Step, deadline time.Time) error {
	job, submitted := t.Needs[need.Work()]
	dir := filepath.Join(t.Folders.Out, job.Dir)
	failure := fmt.Errorf("its result is not in %s, which all nodes must share", need.Dir)
	if submitted {
		failure = fmt.Errorf("its job was stopped before it was done; see %s", JobLog(t.Folders.Out, job))
	}
	stopped := sync.OnceValue(func() bool {
		states, _ := statesOn(ctx, job.Cluster) // With no answer, the deadline decides.
		return IsOver(states[job.ID]) && states[job.ID] != Completed
	})
	for {
		if refresh(filepath.Dir(need.Dir), need.Dir, dir); runs.IsSealed(need.Dir) {
			return nil
		}
		if outbox, err := runlog.OpenOutbox(dir); err == nil && outbox.Failure() != "" {
			return errors.New(outbox.Failure())
		} else if err == nil && need.Kind == runs.PrepareJudge && outbox.IsEmptyHanded() {
			return nil // This job will find the same lack, and log it.
		}
		if submitted && stopped() || time.Now().After(deadline) || sleep(ctx, time.Second) != nil {
			return failure
		}
	}
}

// refresh opens folders, which makes an NFS client ask the server whether they have changed.
func refresh(dirs ...string) {
	for _, dir := range dirs {
		if f, err := os.Open(dir); err == nil {
			_ = f.Close()
		}
	}
}

// missing takes the place of work that another job should have done.
type missing struct{ cause error }

func (j missing) Do(context.Context, runs.Worker) error       { return j.cause }
func (missing) Skip(context.Context, runs.Store, error) error { return nil }
