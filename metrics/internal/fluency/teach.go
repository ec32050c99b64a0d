package fluency

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/english"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Teaching says how the encoder is fine-tuned.
type Teaching struct {
	Updates      int
	LearningRate float64
	// Texts returns sound sentences, and others that people have judged sound (1) or not (0).
	Texts func(ctx context.Context) (published []string, judged []rater.Question, verdicts []float64, err error)
}

// InEnglish draws on news, an encyclopedia, film reviews and CoLA. None is a dataset here, or tests the judge.
var InEnglish = Teaching{Updates: 450, LearningRate: 1e-4, Texts: func(ctx context.Context) (published []string, judged []rater.Question, verdicts []float64, err error) {
	fetcher, err := download.NewFetcher()
	if err == nil {
		published, err = english.Sentences(ctx, fetcher)
	}
	if err == nil {
		judged, verdicts, err = rater.CoLA.Read(ctx)
	}
	return published, judged, verdicts, err
}}

// An update has some pairs of a sentence and its damaged copy, and some judged sentences.
const pairs, judgedInBatch = 10, 14

func (t Teaching) run(ctx context.Context, res experiments.Resources, model *pretrained.Model, head *nn.Dense) error {
	published, judged, verdicts, err := t.Texts(ctx)
	if err != nil {
		return err
	}
	engine, err := judge.EngineOn(res.Device, kernel.Quickest())
	if err != nil {
		return err
	}
	pass, b := model.NewPass(engine), &batch{}
	pass.Graph.Minimize(head.Loss(pass.Graph, pass.States(), &b.labels))
	places := train.NewShuffle(nn.Span{Len: len(judged)}.Rows(), judgedInBatch, 1)
	trainer := train.Trainer{
		Env: &experiments.Env{Resources: res}, Engine: engine, Params: model.Tuned, Clip: 1,
		Budget: train.Budget{Updates: t.Updates}, Schedule: train.Triangular(t.LearningRate, 1+t.Updates/15, t.Updates),
		Objective: func(u train.Update) (float64, error) {
			d := damager{rand.New(rand.NewPCG(1, u.Seed)), published}
			b.texts = b.texts[:0]
			b.labels.Reset()
			for range pairs {
				intact, damaged := d.pair()
				b.addPair(model.Encode(intact), model.Encode(damaged))
			}
			for _, i := range places.Batch(u.Number) {
				b.add(model.Encode(judged[i].Output), int(verdicts[i]), nn.Span{})
			}
			if err := pass.Feed(b.texts...); err != nil {
				return 0, err
			}
			return pass.Graph.Loss(u.Seed)
		},
	}
	return trainer.Run(ctx)
}

// A batch labels each text at its first token. Labels on the others say where a flaw is, which is far quicker to learn from.
type batch struct {
	texts  []pretrained.Encoding
	labels nn.Labels
}

// add takes a text whose flaw is in some tokens, if that is known.
func (b *batch) add(text pretrained.Encoding, class int, flaw nn.Span) {
	const weight = 1.0 / (2*pairs + judgedInBatch)
	b.texts = append(b.texts, text)
	b.labels.Add(class, weight)
	for i := 1; i < len(text.IDs); i++ {
		switch {
		case flaw.Start <= i && i < flaw.Start+flaw.Len:
			b.labels.Add(flawed, weight/float32(flaw.Len))
		case class == sound || flaw.Len > 0:
			b.labels.Add(sound, weight/float32(len(text.IDs)))
		default:
			b.labels.Add(sound, 0)
		}
	}
}

// addPair finds the flaw between what the two have in common, with a token on either side.
func (b *batch) addPair(intact, damaged pretrained.Encoding) {
	x, y := intact.IDs, damaged.IDs
	if b.add(intact, sound, nn.Span{}); slices.Equal(x, y) {
		return
	}
	start, end := 0, 0
	for start < min(len(x), len(y)) && x[start] == y[start] {
		start++
	}
	for start+end < min(len(x), len(y)) && x[len(x)-1-end] == y[len(y)-1-end] {
		end++
	}
	b.add(damaged, flawed, nn.Span{Start: start - 1, Len: len(y) - start - end + 2})
}
