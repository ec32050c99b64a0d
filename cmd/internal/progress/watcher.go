package progress

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
)

const allWork = "all work"

// A Watcher displays how steps go, and signals when the log has changed.
type Watcher struct {
	display *Display
	Changed chan struct{}

	mu          sync.Mutex
	running     map[*runs.Step]*activity
	ended, all  int
	done, total float64 // weights
}

type activity struct {
	started time.Time
	done    float64
}

// NewWatcher follows some steps.
func NewWatcher(d *Display, steps []*runs.Step) *Watcher {
	w := &Watcher{display: d, Changed: make(chan struct{}, 1), running: map[*runs.Step]*activity{}, all: len(steps)}
	for _, t := range steps {
		w.total += weight(t)
	}
	d.Set(allWork, 0)
	return w
}

// weight is a step's part in the overall bar. Those without an estimate count a little.
func weight(t *runs.Step) float64 { return max(t.Time.Seconds(), 0.1) }

// Started implements local.Watcher.
func (w *Watcher) Started(t *runs.Step) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running[t] = &activity{started: time.Now()}
	w.display.Set(t.String(), 0)
}

// Progressed implements local.Watcher.
func (w *Watcher) Progressed(t *runs.Step, done float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running[t] != nil {
		w.display.Set(t.String(), done)
		w.advance(t, done)
	}
}

func (w *Watcher) advance(t *runs.Step, done float64) {
	if a := w.running[t]; done > a.done {
		done = min(done, 1)
		w.done, a.done = w.done+(done-a.done)*weight(t), done
		w.display.Set(allWork, w.done/w.total)
	}
}

// Ended implements local.Watcher.
func (w *Watcher) Ended(t *runs.Step, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended++
	w.display.Remove(t.String())
	switch {
	case errors.Is(err, local.ErrSkipped):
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
	case w.Changed <- struct{}{}:
	default:
	}
}
