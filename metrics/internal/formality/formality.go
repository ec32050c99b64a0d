// Package formality holds the scores of formalization.
package formality

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/perplexity"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/ngram"
	"github.com/ctrltext/ctrltext/models/reward"
)

var inLanguage = experiments.Needs{Language: true}

// mean returns a metric that averages a score of each output.
func mean(score experiments.Score, needs experiments.Needs, prepare func(*corpus.Language) (signature string, of func(x, y corpus.Sentence) float64)) experiments.Metric {
	score.Value = scorer.Mean
	return scorer.Metric(1, score, needs, func(data *corpus.Dataset) scorer.Each {
		signature, of := prepare(data.Language)
		return scorer.Of(signature, func(in corpus.Instance, output corpus.Sentence) []float64 {
			return []float64{of(in.Reference, output), 1}
		})
	})
}

// Readability is the authors' measure of formality: characters per token, over 10.
var Readability = mean(experiments.Score{
	Name: "readability", Title: "Readability", Aspect: experiments.Style,
	Summary: "Characters per word, over 10. Higher means longer words, and not easier reading.",
}, experiments.Needs{},
	func(*corpus.Language) (string, func(x, y corpus.Sentence) float64) {
		return "unit:characters", func(_, y corpus.Sentence) float64 { return reward.SizeOf(y).Score() }
	})

// Relatedness says how close the words that an output brings are to those that it drops.
var Relatedness = mean(experiments.Score{
	Name: "relatedness", Title: "Relatedness", Aspect: experiments.Content,
	Summary: "How close in meaning the new words are to those that they replace. A copy scores 1.",
}, inLanguage,
	func(l *corpus.Language) (string, func(x, y corpus.Sentence) float64) {
		space, signature := reward.Space(l), fmt.Sprintf("vectors:ppmi-svd|width:%d", reward.Width)
		if l.Vectors != nil {
			signature = "vectors:file"
		}
		return signature, func(x, y corpus.Sentence) float64 { return space.Relatedness(x.Words(), y.Words()) }
	})

var modelSignature = fmt.Sprintf("order:%d|smooth:kneser-ney|case:lower", reward.Order)

// LMScore is the authors' measure of fluency.
var LMScore = mean(experiments.Score{
	Name: "lm_score", Title: "LM score", Aspect: experiments.Fluency,
	Summary: "How likely the output is to a model of general text. It favours short sentences.",
}, inLanguage,
	func(l *corpus.Language) (string, func(x, y corpus.Sentence) float64) {
		model := reward.Model(l)
		return modelSignature, func(_, y corpus.Sentence) float64 { return model.Score(y.Words()) }
	})

// HeldOutPerplexity measures fluency with a model of text that no system has seen.
var HeldOutPerplexity = scorer.Metric(1,
	experiments.Score{
		Name: "heldout_perplexity", Title: "Held-out perplexity", Aspect: experiments.Fluency, LowerIsBetter: true, Value: perplexity.Value,
		Summary: "How unusual the wording is to a model of text that no system has seen.",
	},
	inLanguage, func(data *corpus.Dataset) scorer.Each {
		model := ngram.Train(reward.Order, reward.Words(data.HeldOut()))
		return scorer.Of(modelSignature, func(_ corpus.Instance, y corpus.Sentence) []float64 { return perplexity.Surprise(model, y.Words()) })
	})

// ControlAgreement is the share of outputs whose ratio of readabilities falls in the
// level that was asked for. Its statistics are agreed, asked, and then one for each level.
var ControlAgreement = scorer.Metric(1,
	experiments.Score{
		Name: "control_agreement", Title: "Control agreement", Aspect: experiments.Style, Selects: true,
		Summary: "The share of outputs whose words grew longer by as much as their level asks.",
		Value:   func(sum []float64) float64 { return 100 * scorer.Mean(sum) },
	},
	experiments.Needs{Controls: reward.Raised}, func(*corpus.Dataset) scorer.Each {
		return scorer.Of("rho:1.05,1.1", func(in corpus.Instance, output corpus.Sentence) []float64 {
			stats, level := make([]float64, 2+len(reward.Levels)), reward.Level(in.Reference, output)
			if level == in.Control {
				stats[0] = 1
			}
			stats[1], stats[2+reward.Rank(level)] = 1, 1
			return stats
		})
	})
