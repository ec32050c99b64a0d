package cmd

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/runs"
)

const allWork = "all work"

// A watcher displays how tasks go, and signals when the log has changed.
type watcher struct {
	display *display
	changed chan struct{}

	mu          sync.Mutex
	running     map[*runs.Task]*activity
	ended, all  int
	done, total float64 // weights
}

type activity struct {
	started time.Time
	done    float64
}

func newWatcher(d *display, tasks []*runs.Task) *watcher {
	w := &watcher{display: d, changed: make(chan struct{}, 1), running: map[*runs.Task]*activity{}, all: len(tasks)}
	for _, t := range tasks {
		w.total += weight(t)
	}
	d.set(allWork, 0)
	return w
}

// weight is a task's part in the overall bar. Those without an estimate count a little.
func weight(t *runs.Task) float64 { return max(t.Cost.Seconds(), 0.1) }

func (w *watcher) Started(t *runs.Task) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running[t] = &activity{started: time.Now()}
	w.display.set(t.String(), 0)
}

func (w *watcher) Progressed(t *runs.Task, done float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running[t] != nil {
		w.display.set(t.String(), done)
		w.advance(t, done)
	}
}

func (w *watcher) advance(t *runs.Task, done float64) {
	if a := w.running[t]; done > a.done {
		done = min(done, 1)
		w.done, a.done = w.done+(done-a.done)*weight(t), done
		w.display.set(allWork, w.done/w.total)
	}
}

func (w *watcher) Ended(t *runs.Task, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended++
	w.display.remove(t.String())
	switch {
	case errors.Is(err, runs.ErrSkipped):
		w.total -= weight(t)
		if t.Kind != runs.ScoreRun {
			w.display.printf("[%d/%d] SKIPPED %s, since work that it needs has failed", w.ended, w.all, t)
		}
	case errors.Is(err, context.Canceled):
	case err != nil:
		w.total -= (1 - w.running[t].done) * weight(t)
		w.display.printf("[%d/%d] FAILED %s: %v", w.ended, w.all, t, err)
	default:
		w.advance(t, 1)
		// Scores are many and quick, and so are judges that learn nothing.
		took := time.Since(w.running[t].started).Round(100 * time.Millisecond)
		if t.Kind == runs.RunSystem || t.Kind == runs.BuildStage || took > 5*time.Second {
			w.display.printf("[%d/%d] %s: %s", w.ended, w.all, t, took)
		}
	}
	delete(w.running, t)
	select {
	case w.changed <- struct{}{}:
	default:
	}
}
