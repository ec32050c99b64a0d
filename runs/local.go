package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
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
	Log     *runlog.Log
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
	e.mu.Lock()
	e.dispatch(ctx)
	e.mu.Unlock()
	e.workers.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(e.causes) > 0 {
		return fmt.Errorf("%d of %d tasks failed or could not start; the same command tries them again", len(e.causes), len(tasks))
	}
	return nil
}

type execution struct {
	Local
	origin  runlog.Origin
	workers sync.WaitGroup

	mu     sync.Mutex
	queue  *queue
	causes map[*Task]error // for each task without a result, the failure at the root
}

// dispatch starts whatever can start. The caller holds mu.
func (e *execution) dispatch(ctx context.Context) {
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
		e.Watcher.Started(t)
		err := guard(func() error { return t.job.do(ctx, e.worker(t)) })
		if err != nil {
			cause = fmt.Errorf("%s: %w", t, err)
		}
		// Otherwise the next model would be allocated on top of this one's garbage.
		if t.memory > 0 {
			debug.FreeOSMemory()
		}
		e.Watcher.Ended(t, err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if cause != nil {
		e.causes[t] = cause
	}
	e.queue.end(t)
	e.dispatch(ctx)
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
