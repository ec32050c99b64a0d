package baselines_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/modeltest"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

// Instances returns a toy task: a name and a number, in one of three wordings.
func toyInstances(n int, seed uint64) []corpus.Instance {
	rng := rand.New(rand.NewPCG(seed, 0))
	pair := func() (corpus.Record, corpus.Sentence) {
		name, number := fmt.Sprint("N", rng.IntN(7)), fmt.Sprint(rng.IntN(7))
		wording := []string{"%s scored %s points", "%s added a quiet %s .", "it was %s with %s on the night"}[rng.IntN(3)]
		return toyRecord(name, number), corpus.Fields(fmt.Sprintf(wording, name, number))
	}
	instances := make([]corpus.Instance, n)
	for i := range instances {
		instances[i].Record, instances[i].Sentence = pair()
		instances[i].ReferenceRecord, instances[i].Reference = pair()
	}
	return instances
}

// Record returns a record of the toy task.
func toyRecord(name, number string) corpus.Record {
	return corpus.Record{{Type: "name", Value: name, Entity: name}, {Type: "points", Value: number, Entity: name}}
}

// Ideal returns the reference with the record's values in place of its own.
func ideal(in corpus.Input) corpus.Sentence {
	ideal := slices.Clone(in.Reference)
	for i, old := range in.ReferenceRecord {
		ideal[slices.Index(in.Reference, old.Value)] = in.Record[i].Value
	}
	return ideal
}

// Dev scores the share of outputs that are ideal.
type Dev struct {
	Instances []corpus.Instance
	// Scored, if not nil, sees each score and returns the one to report.
	Scored func(update int, score float64, outputs []corpus.Sentence) float64
}

// Inputs implements experiments.Dev.
func (d *Dev) Inputs() (inputs []corpus.Input) {
	for _, in := range d.Instances {
		inputs = append(inputs, corpus.Input{Record: in.Record, Reference: in.Reference})
	}
	return inputs
}

// Share returns the share of outputs that are ideal.
func (d *Dev) Share(outputs []corpus.Sentence) (share float64) {
	for i, in := range d.Instances {
		if slices.Equal(outputs[i], ideal(in.Input)) {
			share += 1 / float64(len(outputs))
		}
	}
	return share
}

// Score implements experiments.Dev.
func (d *Dev) Score(_ context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	if d.Scored != nil {
		return d.Scored(update, d.Share(outputs), outputs), nil
	}
	return d.Share(outputs), nil
}

// A Fixture is one system on the toy task.
type Fixture struct {
	System experiments.System
	Env    *experiments.Env
	Dev    *Dev
}

// New makes a tiny system, changes its settings by a JSON object, and builds its stage.
func newFixture(t *testing.T, method experiments.Method, settings string, threads int) Fixture {
	t.Helper()
	return newFixtureOn(t, experiments.CPU, method, settings, threads)
}

// NewOn is New on a device. It skips the test where there is no such device.
func newFixtureOn(t *testing.T, device experiments.Device, method experiments.Method, settings string, threads int) Fixture {
	t.Helper()
	precision := experiments.Float32
	if device == experiments.CUDA {
		if _, _, err := cuda.Open(); err != nil {
			t.Skip("no GPU:", err)
		}
		precision = experiments.BFloat16
	}
	const tiny = `{"width": 32, "batch": 16, "learning_rate": 0.01, "updates": 400, "pretrain": 50, "check_every": 50, "max_length": 12}`
	trial := Fixture{System: modeltest.Configure(t, method, tiny, settings), Dev: &Dev{Instances: toyInstances(40, 2)}}
	if err := trial.System.(experiments.Validator).Validate(); err != nil {
		t.Fatal(err)
	}
	trial.Env = &experiments.Env{
		Resources: experiments.Resources{Dir: t.TempDir(), Device: device, Threads: func() int { return threads }, Progress: func(float64) {}},
		Train:     toyInstances(500, 1), Seed: 3, Precision: precision, Plot: func(string, int, float64) {},
	}
	if stage := trial.System.(experiments.Staged).Stage(); stage != nil {
		if err := stage.Build(t.Context(), trial.Env); err != nil {
			t.Fatal(err)
		}
	}
	trial.Env.StageDir, trial.Env.Dir, trial.Env.Dev = trial.Env.Dir, t.TempDir(), trial.Dev
	return trial
}

// Fit trains the system, and returns it with its outputs on dev.
func (trial Fixture) Fit(t *testing.T) (experiments.Generator, []corpus.Sentence) {
	t.Helper()
	generator, err := trial.System.Fit(t.Context(), trial.Env)
	if err != nil {
		t.Fatal(err)
	}
	return generator, generate(t, generator, trial.Dev.Inputs()...)
}

// Generate fails the test on an error.
func generate(t *testing.T, generator experiments.Generator, inputs ...corpus.Input) []corpus.Sentence {
	t.Helper()
	outputs, err := generator.Generate(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	return outputs
}
