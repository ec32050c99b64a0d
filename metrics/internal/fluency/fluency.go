// Package fluency scores whether a sentence is good English. A pretrained encoder is fine-tuned to tell
// published sentences from damaged copies, and those that linguists accept from those that they do not.
package fluency

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/nn"
)

// DistilBERT is the usual model. It ignores case and the spaces around marks, so no way of writing tokens can sway it.
var DistilBERT = pretrained.Source{
	Name: "distilbert/distilbert-base-uncased", Revision: "12040accade4e8a0f71eabdb258fecc2e7e948be",
	Hash: "fc7a78b29647ef55b800294d9bea5a0a5963468a7dd8d22e8a1ccaaa8d7d2336",
}

const tunedBlocks = 3

// The classes of a sentence, and of each of its tokens.
const (
	flawed = iota
	sound
	classes
)

// On returns the metric, for an encoder and what it is to learn from.
func On(source pretrained.Source, teach Teaching) experiments.Metric {
	m := experiments.Metric{
		Name: "fluency", Version: 1, General: true, Accelerated: true, Sample: rater.Sample,
		Scores: []experiments.Score{{
			Name: "fluency", Title: "Fluency", Aspect: experiments.Fluency, Value: scorer.Mean,
			Summary: "The chance, from 0 to 100, that the output is whole and well-formed English, as a fine-tuned pretrained model sees it.",
		}},
	}
	m.Prepare = func(ctx context.Context, _ *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		files, model, err := rater.Load(ctx, source, tunedBlocks)
		if err != nil {
			return nil, err
		}
		head := model.Tuned.Dense("head", model.Shape.Width, classes)
		hash, err := judge.Learn(res.Dir, model.Tuned, func() error { return teach.run(ctx, res, model, head) })
		if err != nil {
			return nil, err
		}
		s := &rater.Scorer{
			Rater: rater.New(m, res.Device, "judge:"+hash, files, model, func(p *pretrained.Pass) rater.Network { return wire(p, head) }), Threads: res.Threads,
			Ask: func(_ corpus.Instance, output string) rater.Question { return rater.Question{Output: output} },
		}
		return s.Compare(ctx, rater.SFRES, rater.SFHOT, rater.ASSETFluency)
	}
	return m
}

func wire(pass *pretrained.Pass, head *nn.Dense) rater.Network {
	logits := head.Apply(pass.Graph, pass.Firsts())
	return func(batch []rater.Question) (ratings []float32, _ error) {
		texts := make([]pretrained.Encoding, len(batch))
		for i, q := range batch {
			texts[i] = pass.Model.Encode(q.Output)
		}
		if err := pass.Run(texts...); err != nil {
			return nil, err
		}
		all := pass.Read(logits)
		for i := range batch {
			ratings = append(ratings, float32(100*rater.Shares(all.Row(i))[sound]))
		}
		return ratings, nil
	}
}
