package runs_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestEqualWorkIsDoneOnce(t *testing.T) {
	l := newLab(t)
	l.must(l.run("{use: toy}, {name: twin, use: toy}, {use: fixed}", "seeds=1,2"))
	l.equal([]string{"run d fixed", "run d human", "run d toy seed 1", "run d toy seed 2"}, l.did(runs.RunSystem))
	l.equal(map[string]float64{"content": 25, "style": 100, "long": 0}, l.logged()["twin"].Scores)
	l.equal(map[string]float64{"content": 100, "style": 0, "long": 0}, l.logged()["human"].Scores)
	l.equal(0, len(l.pending("{name: renamed, use: toy, with: {minutes: 0}}, {use: fixed}", "name=other", "seeds=2")))
}

func TestWhatChangesAResultChangesItsIdentity(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*lab)
		set    string
		want   string
	}{
		"setting":          {set: "tag=x", want: "fixed,toy seed 1"},
		"seed":             {set: "seeds=2", want: "toy seed 2"},
		"precision":        {set: "precision=float32", want: "toy seed 1"},
		"settled the same": {set: "precision=bfloat16"},
		"spec's metrics":   {set: "metrics=long"},
		"method":           {change: func(l *lab) { l.catalog.Methods[1].Version++ }, want: "fixed"},
		"kernel":           {change: func(l *lab) { l.machine.Kernel = runs.Kernel{Name: "wide"} }},
		"selecting metric": {change: func(l *lab) { l.catalog.Metrics[0].Version++ }, want: "toy seed 1"},
		"other metric":     {change: func(l *lab) { l.catalog.Metrics[2].Version++ }},
		"data": {
			change: func(l *lab) { l.data = corpus.New(l.data.Info, instances(6), l.data.Dev, l.data.Test) },
			want:   "fixed,human,toy seed 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			const systems = "{use: toy}, {use: fixed}"
			l := newLab(t)
			l.must(l.run(systems))
			if c.change != nil {
				c.change(l)
			}
			l.must(l.run(systems, strings.Fields(c.set)...))
			l.equal(c.want, strings.ReplaceAll(strings.Join(l.did(runs.RunSystem), ","), "run d ", ""))
		})
	}
}

func TestChangedMetricRescoresStoredOutputs(t *testing.T) {
	l := newLab(t)
	l.must(l.run("{use: toy}"))
	l.catalog.Metrics[2] = share(func(_ corpus.Instance, s corpus.Sentence) bool { return len(s) == 2 }).metric(experiments.Score{Name: "long"})
	l.catalog.Metrics[2].Version = 2
	tasks := l.pending("{use: toy}")
	l.equal(map[string]float64{"content": 25, "style": 100}, l.logged()["toy"].Scores)
	l.must(l.execute(t.Context(), tasks))
	l.equal([]string{"prepare d long", "score d human: long", "score d toy seed 1: long"}, l.started)
	l.equal(100.0, l.logged()["toy"].Scores["long"])
}

func TestOrder(t *testing.T) {
	l := newLab(t)
	l.must(l.run("{name: slow, use: toy, with: {minutes: 9}}, {name: quick, use: toy, with: {minutes: 1}}, {use: fixed, with: {minutes: 1}}", "seeds=1,2"))
	l.equal([]string{
		"run d human", "run d fixed",
		"run d quick seed 1", "run d slow seed 1",
		"run d slow seed 2", "run d quick seed 2",
	}, l.did(runs.RunSystem))
}

func TestStagesAreSharedOnceWhole(t *testing.T) {
	l := newLab(t)
	l.limits.Jobs = 3
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		weights, err := os.ReadFile(filepath.Join(env.StageDir, "weights"))
		if string(weights) != fmt.Sprint(env.Seed) {
			return fmt.Errorf("seed %d got the stage of seed %q: %w", env.Seed, weights, err)
		}
		return nil
	}
	const systems = "{use: toy, with: {warmup: 1}, sweep: {tag: [a, b]}}"
	l.build = func(context.Context) error { return errors.New("disk full") }
	if l.run(systems) == nil {
		t.Error("a failed stage went unreported")
	}
	l.equal([]string{"stage d toy tag=a seed 1: disk full"}, l.logged()["toy tag=b"].Errors)

	l.build = func(context.Context) error { return nil }
	l.must(l.run(systems, "seeds=1,2"))
	l.equal(2, len(l.did(runs.BuildStage)))
	l.must(l.run(systems, "tag=c"))
	l.equal([]string{"run d toy seed 1"}, l.did(runs.BuildStage, runs.RunSystem))
}

func TestWorkersDoNotWaitForAStage(t *testing.T) {
	l := newLab(t)
	l.limits.Jobs = 2
	overtaken := make(chan struct{})
	l.build = func(context.Context) error { <-overtaken; return nil }
	l.fit = func(_ context.Context, s *toy, _ *experiments.Env) error {
		if s.Warmup == 0 {
			close(overtaken)
		}
		return nil
	}
	l.must(l.run("{name: staged, use: toy, with: {warmup: 1, minutes: 5}}, {use: toy}"))
	l.equal([]string{"run d human", "run d toy seed 1", "run d staged seed 1"}, l.did(runs.RunSystem))
}

func TestFailuresStayApart(t *testing.T) {
	l := newLab(t)
	l.fit = func(_ context.Context, s *toy, env *experiments.Env) error {
		env.Plot("loss", 1, math.NaN())
		switch s.Tag {
		case "panics":
			panic("boom")
		case "fails":
			return errors.New("diverged")
		}
		return nil
	}
	l.catalog.Metrics[2].Scores[0].Value = func([]float64) float64 { return math.NaN() }
	if l.run("{use: toy, sweep: {tag: [panics, fails, works]}}") == nil {
		t.Error("the failures went unreported")
	}
	logged := l.logged()
	if got := logged["toy tag=panics"]; got.State != runlog.Failed || !strings.HasPrefix(got.Errors[0], "panic: boom") {
		t.Errorf("got %+v", got)
	}
	l.equal([]string{"diverged"}, logged["toy tag=fails"].Errors)
	l.equal([]string{"long: long is NaN"}, logged["toy tag=works"].Errors)
	l.equal(map[string]float64{"content": 25, "style": 100}, logged["toy tag=works"].Scores)
}

func TestInterruptedRunIsNeitherDoneNorFailed(t *testing.T) {
	l := newLab(t)
	ctx, cancel := context.WithCancel(t.Context())
	l.fit = func(context.Context, *toy, *experiments.Env) error { cancel(); return nil }
	if err := l.execute(ctx, l.pending("{use: toy}", "seeds=1,2")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	l.equal([]string{"run d human", "run d toy seed 1"}, l.did(runs.RunSystem))
	l.equal(runlog.Interrupted, l.logged()["toy"].State)
	l.must(l.run("{use: toy}"))
	l.equal(runlog.Done, l.logged()["toy"].State)
}

func TestTwoExecutorsDoNotRepeatWork(t *testing.T) {
	l := newLab(t)
	var fits, builds atomic.Int32
	l.fit = func(context.Context, *toy, *experiments.Env) error { fits.Add(1); return nil }
	l.build = func(context.Context) error { builds.Add(1); return nil }
	var scorings atomic.Int32
	l.catalog.Metrics[2] = share(func(_ corpus.Instance, s corpus.Sentence) bool {
		if s[0] == "then" { // and so no sentence of the audit
			scorings.Add(1)
		}
		return true
	}).metric(experiments.Score{Name: "long"})
	const systems = "{use: toy, with: {warmup: 1}}"
	var group errgroup.Group
	for _, tasks := range [][]*runs.Step{l.pending(systems), l.pending(systems)} {
		group.Go(func() error {
			return local.Executor{Log: l.log, Machine: l.machine, Limits: l.limits, Watcher: l}.Execute(t.Context(), tasks)
		})
	}
	l.must(group.Wait())
	l.equal([]int32{1, 1, 8}, []int32{fits.Load(), builds.Load(), scorings.Load()})
}

func TestHeldWorkIsLeftForLast(t *testing.T) {
	l := newLab(t)
	tasks := l.pending("{use: toy}", "seeds=1,2")
	release, err := runlog.Lock(t.Context(), runlog.WorkDir(l.folders.Out, l.logged()["toy"].Work))
	l.must(err)
	l.fit = func(context.Context, *toy, *experiments.Env) error { release(); return nil } // as if its process died
	l.must(l.execute(t.Context(), tasks))
	l.equal([]string{"run d human", "run d toy seed 2", "run d toy seed 1"}, l.did(runs.RunSystem))
}

func TestDraftsOfAKilledRunAreRemoved(t *testing.T) {
	l := newLab(t)
	var draft, kept string
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		file, err := renameio.NewPendingFile(filepath.Join(env.Dir, "weights"), renameio.WithTempDir(env.Dir))
		l.must(err)
		draft, kept = file.Name(), filepath.Join(env.Dir, ".step100")
		return errors.Join(file.File.Close(), os.WriteFile(kept, nil, 0o666), errors.New("killed"))
	}
	l.equal(false, l.run("{use: toy}") == nil)
	l.fit = func(context.Context, *toy, *experiments.Env) error { return nil }
	l.must(l.run("{use: toy}"))
	l.equal([]bool{false, true}, []bool{runs.Exists(draft), runs.Exists(kept)})
}

func TestGeneratorsSeeOnlyCopiesOfWhatTheyDeclare(t *testing.T) {
	l := newLab(t)
	var sawRecord []bool
	l.generate = func(inputs []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence {
		sawRecord = append(sawRecord, inputs[0].ReferenceRecord != nil)
		outputs[0][0] = "cafe\u0301 two\nlines" // This is the input's own reference.
		outputs[1] = nil
		return outputs
	}
	l.must(l.run("{use: toy}, {use: fixed}"))
	l.equal([]bool{true, false}, sawRecord)
	l.equal(newLab(t).data.Test, l.data.Test)
	outputs, err := l.log.Outputs(t.Context(), l.logged()["toy"].ID)
	l.must(err)
	l.equal([]corpus.Sentence{{"caf\u00e9", "two", "lines", "0"}, {}, {"then", "0"}}, outputs[:3])

	l.generate = func(_ []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence { return outputs[1:] }
	if l.run("{use: toy}", "seeds=2") == nil {
		t.Error("too few outputs were accepted")
	}
	l.equal([]string{"got 7 outputs for 8 inputs"}, l.logged()["toy"].Errors)
}
