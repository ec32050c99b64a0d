// Package local executes steps in this process, spread over its cores.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ErrSkipped is wrapped by the error of a step that needs one that has failed.
var ErrSkipped = errors.New("not started")

// A Watcher is told how steps go. It must be safe for concurrent use.
type Watcher interface {
	Started(t *runs.Step)
	Progressed(t *runs.Step, done float64)
	// Ended is called for skipped steps too, which never start.
	Ended(t *runs.Step, err error)
}

// Executor executes steps in this process.
type Executor struct {
	Log     runs.Store
	Machine runs.Machine
	Limits  Limits
	Watcher Watcher
}

// Execute does all the steps that it can, and returns an error if any failed.
// Once ctx is cancelled it starts no more, and waits for those that are running.
func (l Executor) Execute(ctx context.Context, steps []*runs.Step) error {
	if len(steps) == 0 {
		return nil
	}
	origin, err := l.Machine.Origin()
	if err != nil {
		return fmt.Errorf("identifying the build: %w", err)
	}
	e := execution{Executor: l, origin: origin, queue: newQueue(steps, l.Limits), causes: map[*runs.Step]error{}}
	e.change(ctx, func() {})
	e.workers.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(e.causes) > 0 {
		return Failure{Failed: len(e.causes), Of: len(steps), First: e.first}
	}
	return nil
}

// A Failure is the error of an execution that has left some steps without a result.
type Failure struct {
	Failed, Of int
	First      error
}

func (f Failure) Error() string {
	first, _, _ := strings.Cut(f.First.Error(), "\n")
	return fmt.Sprintf("%d of %d steps failed or could not start, the first with: %s\n"+
		"`ctrltext status` lists them, and the same command tries them again", f.Failed, f.Of, first)
}

type execution struct {
	Executor
	origin  runlog.Origin
	workers sync.WaitGroup

	mu     sync.Mutex
	queue  *queue
	causes map[*runs.Step]error // for each step without a result, the failure at the root
	first  error
}

// change alters the queue, and starts whatever can then start.
func (e *execution) change(ctx context.Context, alter func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	alter()
	for ctx.Err() == nil {
		t := e.queue.start()
		if t == nil {
			return
		}
		var cause error
		for _, need := range t.Needs {
			cause = cmp.Or(cause, e.causes[need])
		}
		e.workers.Go(func() { e.work(ctx, t, cause) })
	}
}

// work does a step, or skips it if there is cause, and then hands on its place.
func (e *execution) work(ctx context.Context, t *runs.Step, cause error) {
	if cause != nil {
		e.Watcher.Ended(t, errors.Join(fmt.Errorf("%w: %w", ErrSkipped, cause), t.Skip(ctx, e.Log, cause)))
	} else {
		release, err := runlog.TryLock(t.Lock())
		if errors.Is(err, runlog.ErrHeld) {
			e.standBy(ctx, t)
			return
		}
		e.Watcher.Started(t)
		if err == nil {
			err = e.do(ctx, t)
			release()
		}
		if err != nil {
			cause = fmt.Errorf("%s: %w", t, err)
		}
		e.Watcher.Ended(t, err)
	}
	e.change(ctx, func() {
		if cause != nil {
			e.causes[t], e.first = cause, cmp.Or(e.first, cause)
		}
		e.queue.end(t)
	})
}

// standBy lets other steps go first while another process holds this one. That
// process may die, so the step is then tried again, and is quick if it is done.
func (e *execution) standBy(ctx context.Context, t *runs.Step) {
	e.change(ctx, func() { e.queue.leave(t) })
	if release, err := runlog.Lock(ctx, t.Lock()); err == nil {
		release()
	}
	e.change(ctx, func() { e.queue.offer(t) })
}

func (e *execution) do(ctx context.Context, t *runs.Step) error {
	err := runs.Guard(func() error { return t.Do(ctx, e.worker(t)) })
	// Otherwise the next model would be allocated on top of this one's garbage.
	if t.Memory > 0 {
		debug.FreeOSMemory()
	}
	// Scorings are many, and whoever gets a stale lock finds the scores stored.
	if err == nil && t.Kind == runs.ScoreRun {
		_ = os.Remove(runlog.LockFile(t.Lock()))
	}
	return err
}

func (e *execution) worker(t *runs.Step) runs.Worker {
	return runs.Worker{
		Log:      e.Log,
		Origin:   e.origin,
		Progress: func(done float64) { e.Watcher.Progressed(t, done) },
		Threads: func() int {
			e.mu.Lock()
			defer e.mu.Unlock()
			return e.queue.threads(t)
		},
	}
}
