// Package similarity scores whether a rewriting keeps its input's meaning, by the cosine of
// their sentence embeddings (Reimers and Gurevych, 2019).
package similarity

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/nn"
)

// MiniLM is the usual model.
var MiniLM = pretrained.Source{
	Name: "sentence-transformers/all-MiniLM-L6-v2", Revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	Hash: "ad404e0d5b244ee2e391705619f5989deee738e156a5a2528f51f079585a0559",
}

// On returns the metric, for a model that was trained to be averaged over its tokens.
func On(source pretrained.Source) experiments.Metric {
	m := experiments.Metric{
		Name: "similarity", Version: 1, Needs: experiments.Needs{Task: corpus.Rewrite}, General: true, Accelerated: true, Sample: 4 * rater.Sample,
		Scores: []experiments.Score{{
			Name: "similarity", Title: "Similarity", Aspect: experiments.Content, Value: scorer.Mean,
			Summary: "How close the output's meaning is to the input's, from 0 to 100, as a pretrained model of sentences sees it.",
		}},
	}
	m.Prepare = func(ctx context.Context, _ *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		files, model, err := rater.Load(ctx, source, 0)
		if err != nil {
			return nil, err
		}
		s := &rater.Scorer{Rater: rater.New(m, res.Device, "pooling:mean", files, model, wire), Ask: rater.AgainstInput, Threads: res.Threads}
		return s.Compare(ctx, rater.STSTest, rater.ASSETMeaning)
	}
	return m
}

// wire keeps the inputs' embeddings, which every system shares.
func wire(pass *pretrained.Pass) rater.Network {
	states, inputs := pass.States(), map[string][]float64{}
	return func(batch []rater.Question) (ratings []float32, _ error) {
		var texts []pretrained.Encoding
		var fresh []string
		for _, q := range batch {
			if texts = append(texts, pass.Model.Encode(q.Output)); inputs[q.Source] == nil {
				fresh = append(fresh, q.Source)
			}
		}
		for _, input := range fresh {
			texts = append(texts, pass.Model.Encode(input))
		}
		if err := pass.Run(texts...); err != nil {
			return nil, err
		}
		all := pass.Read(states)
		for i, input := range fresh {
			inputs[input] = sum(all.Of(pass.Tokens.Spans[len(batch)+i]))
		}
		for i, q := range batch {
			a, b := inputs[q.Source], sum(all.Of(pass.Tokens.Spans[i]))
			ratings = append(ratings, float32(100*max(floats.Dot(a, b)/(floats.Norm(a, 2)*floats.Norm(b, 2)), 0)))
		}
		return ratings, nil
	}
}

func sum(states nn.Mat) []float64 {
	total := make([]float64, states.Cols)
	for i := range states.Rows {
		for j, x := range states.Row(i) {
			total[j] += float64(x)
		}
	}
	return total
}
