package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

var nearestMethod = experiments.Method{
	Name:       "nearest",
	Summary:    "Retrieves the training sentence whose record is most like x.",
	IgnoresDev: true,
	New:        func() experiments.System { return &nearest{Pool: 500, Refill: true} },
}

// nearest holds the settings, which a spec gives by their json names.
type nearest struct {
	// Pool is how many training pairs are drawn to be searched.
	Pool int `json:"pool"`
	// Refill swaps the values of x into the retrieved sentence.
	Refill bool `json:"refill"`
}

// Validate is optional. It is called before any work starts.
func (n *nearest) Validate() error {
	if n.Pool < 1 {
		return errors.New("pool must be at least 1")
	}
	return nil
}

func (n *nearest) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	r := retriever{refill: n.Refill}
	order := rand.New(rand.NewPCG(env.Seed, 0)).Perm(len(env.Train))
	for _, i := range order[:min(n.Pool, len(order))] {
		r.pool = append(r.pool, env.Train[i])
	}
	return r, nil
}

// Load is optional, and lets "ctrltext generate" use the system. A system that is
// slow to fit would read here what Fit had saved in env.Dir.
func (n *nearest) Load(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return n.Fit(ctx, env)
}

type retriever struct {
	pool   []corpus.Instance
	refill bool
}

func (r retriever) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best, highest := r.pool[0], 0.0
		for _, candidate := range r.pool {
			if s := corpus.Similarity(in.Record, candidate.Record); s > highest {
				best, highest = candidate, s
			}
		}
		if outputs[i] = best.Sentence; r.refill {
			outputs[i] = refill(best, in.Record)
		}
	}
	return outputs, nil
}

func refill(found corpus.Instance, x corpus.Record) corpus.Sentence {
	output, match := slices.Clone(found.Sentence), corpus.Match(found.Record, x)
	for at, word := range output {
		i := slices.IndexFunc(found.Record, func(t corpus.Tuple) bool { return t.Value == word })
		if i >= 0 && match[i] >= 0 {
			output[at] = x[match[i]].Value
		}
	}
	return output
}
