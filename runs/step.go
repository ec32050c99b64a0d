package runs

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime/debug"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Step is one piece of work for one worker.
type Step struct {
	Kind  Kind
	Label string
	// Key names the step in any process that has the same plan.
	Key string
	// Dir is the folder that the step works in. A scoring has that of its run.
	Dir string
	// Run is the id of the run that it makes or scores, or of one that needs its stage.
	Run    string
	Device experiments.Device
	Needs  []*Step
	Cost
	Action
}

// Kind says what a step does.
type Kind string

// The kinds of step.
const (
	PrepareJudge Kind = "prepare"
	BuildStage   Kind = "stage"
	RunSystem    Kind = "run"
	ScoreRun     Kind = "score"
)

func (s *Step) String() string { return string(s.Kind) + " " + s.Label }

// Work names the step's folder.
func (s *Step) Work() string { return filepath.Base(s.Dir) }

// TrainsJudge says whether the step would train a judge's network, whose weights depend
// on the instruction set.
func (s *Step) TrainsJudge() bool {
	a, ok := s.Action.(prepareAction)
	return ok && a.judge.metric.Probeable && !a.judge.isTrained()
}

// Lock is what an executor holds during the step. A scoring leaves its run's
// folder alone, so it has a lock of its own.
func (s *Step) Lock() string {
	if s.Kind == ScoreRun {
		return filepath.Join(filepath.Dir(s.Dir), url.PathEscape(s.Key))
	}
	return s.Dir
}

// An Action is what a step does.
type Action interface {
	// Do stores the result, or else logs why there is none. It does nothing if
	// another process has stored the result since the step was planned.
	Do(ctx context.Context, w Worker) error
	// Skip logs that the step cannot start, because work that it needs has failed.
	Skip(ctx context.Context, log Store, cause error) error
}

// A Worker is what an executor lends to a step.
type Worker struct {
	Log      Store
	Origin   runlog.Origin
	Threads  func() int
	Progress func(done float64)
}

func (w Worker) in(dir string) experiments.Resources {
	return experiments.Resources{Dir: dir, Device: experiments.CPU, Threads: w.Threads, Progress: w.Progress}
}

// Alone returns the resources of work whose progress nobody follows.
func Alone(threads int) experiments.Resources {
	return experiments.Resources{Device: experiments.CPU, Threads: func() int { return threads }, Progress: func(float64) {}}
}

// A Store keeps results. It is the log, or a Slurm job's outbox.
type Store interface {
	IsDone(ctx context.Context, run string) (bool, error)
	Outputs(ctx context.Context, run string) ([]corpus.Sentence, error)
	ScoreNames(ctx context.Context, s runlog.Scoring, signature string) ([]string, error)
	Add(ctx context.Context, e runlog.Entry) error
}

// Guard turns a panic into an error, so that one system cannot end a whole grid.
func Guard(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}
