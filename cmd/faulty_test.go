package cmd_test

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

var vandalMethod = experiments.Method{Name: "vandal", Deterministic: true, New: func() experiments.System { return &vandal{} }}

// A vandal breaks every rule of the System contract but the first.
type vandal struct{ words int }

func (*vandal) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	env.Train[0].Sentence[0] = "scribble"
	return &vandal{words: int(env.Seed)}, nil
}

func (*vandal) Load(context.Context, *experiments.Env) (experiments.Generator, error) {
	return &vandal{}, nil
}

func (v *vandal) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	if value := inputs[0].Record[0].Value; value[0] > '~' {
		panic("never seen: " + value)
	}
	return (&parrot{Words: v.words}).Generate(ctx, inputs)
}

// rankMetric divides by zero on empty outputs, and depends on their order.
var rankMetric = experiments.Metric{
	Name:   "rank",
	Scores: []experiments.Score{{Name: "rank", Value: func(sum []float64) float64 { return sum[1] / sum[0] }}},
	Prepare: func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
		return rank{}, nil
	},
}

type rank struct{ length }

func (r rank) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	verdicts, err := r.length.Score(ctx, instances, outputs)
	for i := range verdicts {
		verdicts[i].Stats[1] = float64(i)
	}
	return verdicts, err
}
