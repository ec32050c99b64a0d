package runs

import (
	"net/url"
	"path/filepath"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

// A Task is one piece of work for one worker.
type Task struct {
	Kind  Kind
	Label string
	// Cost is the estimated time on one core, or zero if it is unknown.
	Cost time.Duration

	// key names the task in any process that has the same plan.
	key string
	// dir is the folder that the task works in. A scoring has that of its run.
	dir    string
	memory int64
	device experiments.Device
	needs  []*Task
	job    job
}

// Kind says what a task does.
type Kind string

// The kinds of task.
const (
	PrepareJudge Kind = "prepare"
	BuildStage   Kind = "stage"
	RunSystem    Kind = "run"
	ScoreRun     Kind = "score"
)

func (t *Task) String() string { return string(t.Kind) + " " + t.Label }

// work names the task's folder.
func (t *Task) work() string { return filepath.Base(t.dir) }

// lock is what an executor holds during the task. A scoring leaves its run's
// folder alone, so it has a lock of its own.
func (t *Task) lock() string {
	if t.Kind == ScoreRun {
		return filepath.Join(filepath.Dir(t.dir), url.PathEscape(t.key))
	}
	return t.dir
}
