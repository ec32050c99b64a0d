package runs_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A lab is a small catalog, a dataset and a log, whose parts tests may replace.
type lab struct {
	*testing.T
	catalog spec.Catalog
	data    *corpus.Dataset
	machine runs.Machine
	limits  local.Limits
	folders runs.Folders
	log     *runlog.Log

	// These hooks do nothing unless a test sets them.
	fit      func(context.Context, *toy, *experiments.Env) error
	generate func([]corpus.Input, []corpus.Sentence) []corpus.Sentence
	build    func(context.Context) error

	mu      sync.Mutex
	started []string
}

// A toy repeats each reference.
type toy struct {
	lab     *lab
	Minutes int    `json:"minutes"`
	Warmup  int    `json:"warmup"` // minutes of a stage
	Tag     string `json:"tag"`
}

func (s *toy) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s, s.lab.fit(ctx, s, env)
}

func (s *toy) Generate(_ context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	return s.lab.generate(inputs, references(inputs)), nil
}

func references(inputs []corpus.Input) []corpus.Sentence {
	var outputs []corpus.Sentence
	for _, in := range inputs {
		outputs = append(outputs, in.Reference)
	}
	return outputs
}

func (s *toy) Estimate(experiments.Size, experiments.Precision) time.Duration {
	return time.Duration(s.Minutes) * time.Minute
}

func (s *toy) Stage() experiments.Stage {
	if s.Warmup == 0 {
		return nil
	}
	return warmup{s.lab, s.Warmup}
}

type warmup struct {
	lab     *lab
	Minutes int
}

func (w warmup) Build(ctx context.Context, env *experiments.Env) error {
	return errors.Join(os.WriteFile(filepath.Join(env.Dir, "weights"), fmt.Append(nil, env.Seed), 0o666), w.lab.build(ctx))
}

// A share scores the percentage of outputs that pass a test.
type share func(corpus.Instance, corpus.Sentence) bool

func (s share) Signature() string { return "" }

func (s share) Score(_ context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		if verdicts[i].Stats = []float64{0, 1}; s(instances[i], output) {
			verdicts[i].Stats[0] = 1
		}
	}
	return verdicts, nil
}

func (s share) metric(score experiments.Score) experiments.Metric {
	score.Value = func(sum []float64) float64 { return 100 * sum[0] / sum[1] }
	return experiments.Metric{
		Name: score.Name, Version: 1, Scores: []experiments.Score{score},
		Prepare: func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
			return s, nil
		},
	}
}

// instances returns n instances, every fourth with its value in its reference.
func instances(n int) []corpus.Instance {
	all := make([]corpus.Instance, n)
	for i := range all {
		value, old := fmt.Sprint(i), fmt.Sprint(i-i%4)
		all[i].Record, all[i].Sentence = corpus.Record{{Type: "n", Value: value}}, corpus.Sentence{"now", value}
		all[i].Answers = []string{"now " + value}
		all[i].ReferenceRecord, all[i].Reference = corpus.Record{{Type: "n", Value: old}}, corpus.Sentence{"then", old}
	}
	return all
}

func newLab(t *testing.T) *lab {
	info := corpus.Info{Name: "d", Controls: []corpus.Control{"low", "mid", "high"}, Metrics: []string{"content", "style", "long"}}
	l := &lab{
		T:        t,
		data:     corpus.New(info, instances(5), instances(12), instances(8)),
		machine:  runs.Machine{Cores: 1, Kernel: runs.Kernel{Name: "plain", BFloat16: true}},
		limits:   local.Limits{Cores: 1, Jobs: 1},
		folders:  runs.Folders{Out: t.TempDir(), Cache: t.TempDir()},
		fit:      func(context.Context, *toy, *experiments.Env) error { return nil },
		generate: func(_ []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence { return outputs },
		build:    func(context.Context) error { return nil },
	}
	newToy := func() experiments.System { return &toy{lab: l} }
	l.catalog = spec.Catalog{
		Datasets: []datasets.Source{{Info: info}},
		Methods: []experiments.Method{
			{Name: "toy", New: newToy},
			{Name: "fixed", New: newToy, Deterministic: true, NeedsReferenceRecord: true},
		},
		Metrics: []experiments.Metric{
			share(func(in corpus.Instance, s corpus.Sentence) bool { return slices.Contains(s, in.Record[0].Value) }).
				metric(experiments.Score{Name: "content", Aspect: experiments.Content, Selects: true}),
			share(func(in corpus.Instance, s corpus.Sentence) bool { return slices.Contains(s, in.Reference[0]) }).
				metric(experiments.Score{Name: "style", Aspect: experiments.Style, Selects: true}),
			share(func(_ corpus.Instance, s corpus.Sentence) bool { return len(s) > 2 }).
				metric(experiments.Score{Name: "long", Aspect: experiments.Style}),
		},
	}
	var err error
	l.log, err = runlog.Create(t.Context(), l.folders.Out)
	l.must(err)
	t.Cleanup(func() { l.must(l.log.Close()) })
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) equal(want, got any) {
	l.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.Errorf("-want +got:\n%s", diff)
	}
}

// plan plans a spec named "s" with the given systems.
func (l *lab) plan(systems string, overrides ...string) *runs.Plan {
	l.Helper()
	path := filepath.Join(l.folders.Cache, "s.yaml")
	l.must(os.WriteFile(path, []byte("datasets: d\nsystems: ["+systems+"]"), 0o666))
	s, err := spec.Load(path, l.catalog, overrides...)
	l.must(err)
	plan, err := runs.NewPlan(s, l.catalog, []*corpus.Dataset{l.data}, l.machine)
	l.must(err)
	return plan
}

func (l *lab) pending(systems string, overrides ...string) []*runs.Step {
	l.Helper()
	plan := l.plan(systems, overrides...)
	_, err := plan.Save(l.Context(), l.log, runs.Saving{Replace: true})
	l.must(err)
	stored, err := l.log.Inventory(l.Context())
	l.must(err)
	steps, err := plan.Schedule(l.Context(), stored, l.folders, nil)
	l.must(err)
	return steps
}

func (l *lab) execute(ctx context.Context, tasks []*runs.Step) error {
	l.started = nil
	return local.Executor{Log: l.log, Machine: l.machine, Limits: l.limits, Watcher: l}.Execute(ctx, tasks)
}

func (l *lab) run(systems string, overrides ...string) error {
	return l.execute(l.Context(), l.pending(systems, overrides...))
}

func (l *lab) Started(t *runs.Step) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started = append(l.started, t.String())
}

func (l *lab) Progressed(*runs.Step, float64) {}
func (l *lab) Ended(*runs.Step, error)        {}

// did lists the tasks of some kinds that the last execution started.
func (l *lab) did(kinds ...runs.Kind) []string {
	var tasks []string
	for _, task := range l.started {
		if kind, _, _ := strings.Cut(task, " "); slices.Contains(kinds, runs.Kind(kind)) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// logged returns the first run of each row.
func (l *lab) logged() map[string]*runlog.Run {
	l.Helper()
	e, err := l.log.Experiment(l.Context(), "s")
	l.must(err)
	logged := map[string]*runlog.Run{}
	for _, row := range e.Tables[0].Rows {
		logged[row.System] = row.Runs[0]
	}
	return logged
}
