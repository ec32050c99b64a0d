package runs_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A storedToy can be loaded.
type storedToy struct{ toy }

func (s *storedToy) Load(context.Context, *experiments.Env) (experiments.Generator, error) {
	return s, nil
}

func TestControlsShareOneFit(t *testing.T) {
	for _, method := range []string{"toy", "stored"} {
		l := newLab(t)
		l.catalog.Methods = append(l.catalog.Methods, experiments.Method{Name: "stored", New: func() experiments.System { return &storedToy{toy{lab: l}} }})
		l.limits.Jobs, l.data.Unanswered = 4, true
		fits := 0 // The runs are chained, so this needs no lock.
		l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
			fits++
			l.equal(corpus.Control(""), env.Dev.Inputs()[0].Control)
			return nil
		}
		l.generate = func(inputs []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence {
			outputs[0] = corpus.Sentence{string(inputs[0].Control)}
			return outputs
		}
		l.catalog.Metrics[2] = share(func(in corpus.Instance, s corpus.Sentence) bool { return s[0] == string(in.Control) }).
			metric(experiments.Score{Name: "long"})
		system := "{name: s, use: " + method + ", with: {warmup: 1}, levels: "
		l.must(l.run(system + "[mid, high]}"))
		l.equal([]string{"stage d s/mid seed 1", "run d s/mid seed 1", "run d s/high seed 1"}, l.did(runs.BuildStage, runs.RunSystem))
		// A seeded system that cannot be loaded would carry its random state from one level to the next.
		l.equal(map[string]int{"toy": 2, "stored": 1}[method], fits)
		for name, run := range l.logged() {
			l.equal(name, "s/"+string(run.Control))
			l.equal(12.5, run.Scores["long"])
		}
		l.must(l.run(system + "[low]}"))
		l.equal(map[string]int{"toy": 3, "stored": 1}[method], fits)
	}
	l, fits := newLab(t), 0
	l.catalog.Methods[0].Deterministic = true
	l.fit = func(context.Context, *toy, *experiments.Env) error {
		fits++
		return nil
	}
	l.must(l.run("{use: toy, levels: [mid, high]}"))
	l.equal(1, fits)
}

func TestAScoreThatNeedsAControlIsAbsentWithoutOne(t *testing.T) {
	l := newLab(t)
	l.catalog.Metrics[2].Needs.Controls = []corpus.Control{"mid"}
	l.must(l.run("{use: toy}, {name: asked, use: toy, levels: mid}"))
	l.equal([]int{2, 3}, []int{len(l.logged()["toy"].Scores), len(l.logged()["asked/mid"].Scores)})
	standings, err := l.log.Standings(t.Context())
	l.must(err)
	l.equal(false, slices.ContainsFunc(standings, func(s runlog.Standing) bool { return s.Unscored > 0 }))
	l.equal(0, len(l.pending("{use: toy}")))
}

func TestUnsupervisedSystemsGetNothingOfTheAnswers(t *testing.T) {
	l := newLab(t)
	l.catalog.Methods[0].Unsupervised, l.catalog.Metrics[0].Needs.Answers = true, true
	l.fit = func(ctx context.Context, _ *toy, env *experiments.Env) error {
		l.equal(false, slices.ContainsFunc(env.Train, func(in corpus.Instance) bool { return in.Sentence != nil || in.Answers != nil }))
		score, err := env.Dev.Score(ctx, 1, references(env.Dev.Inputs()))
		l.equal(100.0, score) // Content, which is 25, is left out.
		return err
	}
	l.must(l.run("{use: toy}"))
	l.equal(newLab(t).data.Train, l.data.Train)
}

func TestTheLogsTimesReplaceEstimates(t *testing.T) {
	l := newLab(t)
	const system = "{use: toy, with: {minutes: 60}}"
	longest := func(seeds string) time.Duration {
		return slices.MaxFunc(l.pending(system, seeds), func(a, b *runs.Step) int { return int(a.Time - b.Time) }).Time
	}
	l.equal(time.Hour, longest("seeds=1"))
	l.must(l.run(system))
	if got := longest("seeds=2"); got <= 0 || got >= time.Hour {
		t.Errorf("the second seed is to take %v", got)
	}
}

func TestAProbeTimesAFewTurnsOfALoop(t *testing.T) {
	l := newLab(t)
	l.catalog.Methods[0].Probeable = true
	l.catalog.Methods[0].New = func() experiments.System { return &struct{ experiments.System }{&toy{lab: l}} } // with no estimate
	const all = 1_000_000
	turns := 0
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		for range env.Range(all) {
			turns++
			time.Sleep(time.Millisecond)
		}
		return nil
	}
	steps := l.pending("{use: toy}", "seeds=1,2")
	long := slices.DeleteFunc(steps, func(s *runs.Step) bool { return s.Time < all*time.Millisecond })
	if len(long) != 2 || turns > 100 {
		t.Errorf("%d turns found %d long steps", turns, len(long))
	}
}

func TestOnlyAcceleratedMethodsMoveToTheGPU(t *testing.T) {
	const systems = "{use: toy, with: {warmup: 1}}, {use: fixed}, {use: slow}"
	l := newLab(t)
	slow := l.catalog.Methods[0]
	slow.Name = "slow"
	l.catalog.Methods = append(l.catalog.Methods, slow)
	l.catalog.Methods[0].Accelerated, l.machine.Kernel.BFloat16, l.limits.Cores = true, false, 4
	l.must(l.run(systems))

	l.machine.Device = experiments.CUDA
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		l.equal("cuda bfloat16 1", fmt.Sprint(env.Device, " ", env.Precision, " ", env.Threads()))
		return nil
	}
	l.must(l.run(systems))
	l.equal([]string{"stage d toy seed 1", "run d toy seed 1"}, l.did(runs.BuildStage, runs.RunSystem))
	logged := l.logged()
	l.equal([]experiments.Device{experiments.CUDA, experiments.CPU}, []experiments.Device{logged["toy"].Device, logged["slow"].Device})
}

func TestAcceleratedMetricsUseAGPUThatIsOpen(t *testing.T) {
	for gpu, want := range map[string]string{"": "cpu cpu cpu ", "H100": "cuda cpu cpu "} {
		l, devices := newLab(t), make([]string, 3)
		l.machine.Device, l.machine.GPU, l.catalog.Metrics[0].Accelerated = experiments.CUDA, gpu, true
		for i, m := range l.catalog.Metrics {
			l.catalog.Metrics[i].Prepare = func(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
				devices[i] = string(res.Device) + " "
				return m.Prepare(ctx, data, res)
			}
		}
		l.must(l.run("{use: fixed}"))
		l.equal(want, strings.Join(devices, ""))
	}
}

func TestASystemThatNoScoreCanGuideIsRefused(t *testing.T) {
	l := newLab(t)
	for i := range l.catalog.Metrics {
		l.catalog.Metrics[i].Needs.Answers = true
	}
	l.catalog.Methods[0].Unsupervised = true
	_, err := runs.NewPlan(&spec.Spec{Seeds: []uint64{1}, Systems: []spec.Entry{{Name: "toy", Method: l.catalog.Methods[0]}}},
		l.catalog, []*corpus.Dataset{l.data}, runs.Machine{})
	if err == nil || !strings.Contains(err.Error(), "can choose its checkpoints") {
		t.Errorf("got %v", err)
	}
}
