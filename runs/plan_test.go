package runs

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// atLevels repeats a spec's system at two levels.
func atLevels(spec *experiments.Spec) {
	mid, high := spec.Systems[0], spec.Systems[0]
	mid.Name, mid.Level, high.Name, high.Level = "mid", corpus.Mid, "high", corpus.High
	spec.Systems = []experiments.Entry{mid, high}
}

func TestLevelsShareOneTraining(t *testing.T) {
	l := newLab(t)
	l.limits.Jobs, l.edit, l.data.Unanswered = 4, atLevels, true
	var dirs []string // The runs are chained, so this needs no lock.
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		dirs = append(dirs, env.Dir)
		l.equal(corpus.Level(""), env.Dev.Inputs()[0].Level)
		return nil
	}
	l.generate = func(inputs []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence {
		outputs[0] = corpus.Sentence{string(inputs[0].Level)}
		return outputs
	}
	l.catalog.Metrics[2] = share(func(in corpus.Instance, s corpus.Sentence) bool { return s[0] == string(in.Level) }).
		metric(experiments.Score{Name: "long"})
	l.must(l.run("{use: toy, with: {warmup: 1}}"))
	l.equal([]string{"stage d mid seed 1", "run d mid seed 1", "run d high seed 1"}, l.did(BuildStage, RunSystem))
	l.equal(1, len(slices.Compact(dirs)))
	for name, run := range l.logged() {
		l.equal(name, string(run.Level))
		l.equal(12.5, run.Scores["long"])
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
	l.equal([]string{"stage d toy seed 1", "run d toy seed 1"}, l.did(BuildStage, RunSystem))
	runs := l.logged()
	l.equal([]experiments.Device{experiments.CUDA, experiments.CPU}, []experiments.Device{runs["toy"].Device, runs["slow"].Device})
}

// A change here would train every stored run again.
func TestIdentitiesAreStable(t *testing.T) {
	i := identity{Kind: "lstm", Version: 1, Settings: []byte(`{}`), Data: "d", Seed: new(uint64(1)), Precision: "float32", Kernel: "avx2"}
	l := newLab(t)
	l.equal("62882e53e534a552037c", i.id())
}

func TestJobsHoldAFolderEach(t *testing.T) {
	l := newLab(t)
	l.edit, l.catalog.Methods[0].Accelerated, l.machine.Device = atLevels, true, experiments.CUDA
	jobs := func() (all []string) {
		for _, b := range bundles(l.pending("{use: toy, with: {warmup: 1}}")) {
			all = append(all, fmt.Sprint(b[0], ": ", len(b), " ", kindOf(b)))
		}
		slices.Sort(all)
		return all
	}
	l.equal([]string{
		"prepare d content: 1 {0 cpu}", "prepare d long: 1 {0 cpu}", "prepare d style: 1 {0 cpu}",
		"run d human: 4 {2 cpu}", "run d mid seed 1: 8 {3 cuda}", "stage d mid seed 1: 1 {1 cuda}",
	}, jobs())

	l.must(l.run("{use: toy, with: {warmup: 1}}"))
	l.catalog.Metrics[2].Version++
	l.equal([]string{"prepare d long: 1 {0 cpu}", "score d human: long: 1 {2 cpu}", "score d mid seed 1: long: 2 {2 cpu}"}, jobs())
}
