// Package sampler formalizes with no network: it writes the best of the sampler's
// candidates. It shows what the networks learn from.
package sampler

import (
	"context"
	"hash/crc32"
	"math/rand/v2"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
)

// Method is the system "sampler".
var Method = experiments.Method{
	Name:         "sampler",
	Summary:      "Formalization by WordNet synonyms alone: the best candidate by the cumulative score G.",
	Version:      1,
	Needs:        experiments.Needs{Task: corpus.Rewrite, Language: true, Controls: reward.Raised},
	Unsupervised: true,
	Tokenized:    true,
	Probeable:    true,
	IgnoresDev:   true,
	New:          func() experiments.System { return &system{synonyms.Defaults()} },
}

type system struct{ synonyms.Settings }

func (s system) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	return generator{s.New(env.Language), env.Seed}, nil
}

func (s system) Load(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Fit(ctx, env)
}

type generator struct {
	*synonyms.Sampler
	seed uint64
}

func (g generator) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// A sentence gets the same answer wherever it stands.
		r := rand.New(rand.NewPCG(g.seed, uint64(crc32.ChecksumIEEE([]byte(in.Reference.String())))))
		outputs[i] = g.Best(in.Reference, g.Swaps(in.Reference), nil, in.Control, r)
	}
	return outputs, nil
}
