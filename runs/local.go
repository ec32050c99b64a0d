package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ErrSkipped is wrapped by the error of a task that needs one that has failed.
var ErrSkipped = errors.New("not started")

// A Watcher is told how tasks go. It must be safe for concurrent use.
type Watcher interface {
	Started(t *Task)
	Progressed(t *Task, done float64)
	// Ended is called for skipped tasks too, which never start.
	Ended(t *Task, err error)
}

// Local executes tasks in this process.
type Local struct {
	Log     Store
	Machine Machine
	Limits  Limits
	Watcher Watcher
}

// Execute does all the tasks that it can, and returns an error if any failed.
// Once ctx is cancelled it starts no more, and waits for those that are running.
func (l Local) Execute(ctx context.Context, tasks []*Task) error {
	if len(tasks) == 0 {
		return nil
	}
	origin, err := l.Machine.origin()
	if err != nil {
		return fmt.Errorf("identifying the build: %w", err)
	}
	e := execution{Local: l, origin: origin, queue: newQueue(tasks, l.Limits), causes: map[*Task]error{}}
	e.change(ctx, func() {})
	e.workers.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(e.causes) > 0 {
		return Failure{Failed: len(e.causes), Of: len(tasks), First: e.first}
	}
	return nil
}

// A Failure is the error of an execution that has left some tasks without a result.
type Failure struct {
	Failed, Of int
	First      error
}

func (f Failure) Error() string {
	first, _, _ := strings.Cut(f.First.Error(), "\n")
	return fmt.Sprintf("%d of %d tasks failed or could not start, the first with: %s\n"+
		"`ctrltext status` lists them, and the same command tries them again", f.Failed, f.Of, first)
}

type execution struct {
	Local
	origin  runlog.Origin
	workers sync.WaitGroup

	mu     sync.Mutex
	queue  *queue
	causes map[*Task]error // for each task without a result, the failure at the root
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
		for _, need := range t.needs {
			cause = cmp.Or(cause, e.causes[need])
		}
		e.workers.Go(func() { e.work(ctx, t, cause) })
	}
}

// work does a task, or skips it if there is cause, and then hands on its place.
func (e *execution) work(ctx context.Context, t *Task, cause error) {
	if cause != nil {
		e.Watcher.Ended(t, errors.Join(fmt.Errorf("%w: %w", ErrSkipped, cause), t.job.skip(ctx, e.Log, cause)))
	} else {
		release, err := runlog.TryLock(t.lock())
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

// standBy lets other tasks go first while another process holds this one. That
// process may die, so the task is then tried again, and is quick if it is done.
func (e *execution) standBy(ctx context.Context, t *Task) {
	e.change(ctx, func() { e.queue.leave(t) })
	if release, err := runlog.Lock(ctx, t.lock()); err == nil {
		release()
	}
	e.change(ctx, func() { e.queue.offer(t) })
}

func (e *execution) do(ctx context.Context, t *Task) error {
	err := guard(func() error { return t.job.do(ctx, e.worker(t)) })
	// Otherwise the next model would be allocated on top of this one's garbage.
	if t.memory > 0 {
		debug.FreeOSMemory()
	}
	// Scorings are many, and whoever gets a stale lock finds the scores stored.
	if err == nil && t.Kind == ScoreRun {
		_ = os.Remove(runlog.LockFile(t.lock()))
	}
	return err
}

func (e *execution) worker(t *Task) worker {
	return worker{
		log:      e.Log,
		origin:   e.origin,
		progress: func(done float64) { e.Watcher.Progressed(t, done) },
		threads: func() int {
			e.mu.Lock()
			defer e.mu.Unlock()
			return e.queue.threads(t)
		},
	}
}
