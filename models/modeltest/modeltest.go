// Package modeltest trains tiny neural systems for tests.
package modeltest

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
	"github.com/ctrltext/ctrltext/models/reward"
)

// Env returns what a system with a new folder gets of some data. Its Dev prefers later checkpoints.
func Env(t *testing.T, data *corpus.Dataset) *experiments.Env {
	return &experiments.Env{
		Resources: experiments.Resources{Dir: t.TempDir(), Threads: func() int { return 1 }, Progress: func(float64) {}},
		Train:     data.Train, Language: data.Language, Dev: dev{data.Dev[0].Input}, Seed: 1, Plot: func(string, int, float64) {},
	}
}

type dev []corpus.Input

func (d dev) Inputs() []corpus.Input { return d }

func (dev) Score(_ context.Context, update int, _ []corpus.Sentence) (float64, error) {
	return float64(update), nil
}

// A Result is the outputs for some instances, with their scores.
type Result struct {
	Outputs []corpus.Sentence
	// Agreement is a share; the BLEUs are against the inputs and the answers.
	Agreement, Readability, InputBLEU, BLEU float64
}

// Try has a generator rewrite instances at a level.
func Try(t *testing.T, g experiments.Generator, instances []corpus.Instance, level corpus.Control) (r Result) {
	t.Helper()
	var inputs []corpus.Input
	for _, in := range instances {
		inputs = append(inputs, corpus.Input{Reference: slices.Clone(in.Reference), Control: level})
	}
	var err error
	if r.Outputs, err = g.Generate(t.Context(), inputs); err != nil {
		t.Fatal(err)
	}
	for i, in := range instances {
		y, share := r.Outputs[i], 1/float64(len(instances))
		if reward.Level(in.Reference, y) == level {
			r.Agreement += share
		}
		r.Readability += share * reward.SizeOf(y).Score()
	}
	score := func(name string) float64 {
		return metricstest.Prepare(t, metricstest.Named(name), &corpus.Dataset{})(instances, r.Outputs)
	}
	r.InputBLEU, r.BLEU = score("input_bleu"), score("bleu")
	return r
}

// Configure returns a method's system with its settings changed by JSON objects.
func Configure(t *testing.T, method experiments.Method, changes ...string) experiments.System {
	t.Helper()
	system := method.New()
	for _, change := range changes {
		if err := json.Unmarshal([]byte(change), system); err != nil {
			t.Fatal(err)
		}
	}
	return system
}
