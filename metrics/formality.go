package metrics

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/bleu"
	"github.com/ctrltext/ctrltext/metrics/ngram"
	"github.com/ctrltext/ctrltext/metrics/readability"
	"github.com/ctrltext/ctrltext/metrics/reward"
)

// A measure returns the statistics of one output.
type measure func(in corpus.Instance, output corpus.Sentence) []float64

// rewriting returns a metric of formalization, which has one score.
func rewriting(score experiments.Score, learning time.Duration, prepare func(*corpus.Language) (signature string, m measure)) experiments.Metric {
	return experiments.Metric{
		Name:    score.Name,
		Version: 1,
		Scores:  []experiments.Score{score},
		// The general text grows with the dataset, from the generated to the real.
		Estimate: perToken(learning, 500*time.Nanosecond),
		Prepare: func(_ context.Context, data *corpus.Dataset, _ experiments.Resources) (experiments.Scorer, error) {
			if data.Language == nil {
				return nil, reward.ErrNoLanguage
			}
			signature, m := prepare(data.Language)
			return scorer{signature, func(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
				return experiments.Verdict{Stats: m(in, output)}
			}}, nil
		},
	}
}

// mean is the Value of statistics that begin with a sum and a count.
func mean(sum []float64) float64 { return sum[0] / max(sum[1], 1) }

// Readability is the authors' measure of formality: characters per token, over 10.
var Readability = rewriting(experiments.Score{Name: "readability", Title: "Readability", Aspect: experiments.Style, Value: mean}, 0,
	func(*corpus.Language) (string, measure) {
		return "unit:characters", func(_ corpus.Instance, output corpus.Sentence) []float64 {
			return []float64{readability.SizeOf(output).Score(), 1}
		}
	})

// FleschKincaid is the mean grade of the outputs, which the poster names but its code
// does not compute.
var FleschKincaid = rewriting(experiments.Score{Name: "flesch_kincaid", Title: "Flesch–Kincaid", Aspect: experiments.Style, Value: mean}, time.Microsecond,
	func(l *corpus.Language) (string, measure) {
		syllables := l.Syllables()
		return "mean:sentences", func(_ corpus.Instance, output corpus.Sentence) []float64 {
			return []float64{readability.FleschKincaid(output.Words(), syllables), 1}
		}
	})

// Relatedness says how close the words that an output brings are to those that it drops.
var Relatedness = rewriting(experiments.Score{Name: "relatedness", Title: "Relatedness", Aspect: experiments.Content, Value: mean}, 15*time.Microsecond,
	func(l *corpus.Language) (string, measure) {
		space, signature := reward.Space(l), fmt.Sprintf("vectors:ppmi-svd|width:%d", reward.Width)
		if l.Vectors != nil {
			signature = "vectors:file"
		}
		return signature, func(in corpus.Instance, output corpus.Sentence) []float64 {
			return []float64{space.Relatedness(in.Reference.Words(), output.Words()), 1}
		}
	})

var modelSignature = fmt.Sprintf("order:%d|smooth:kneser-ney|case:lower", reward.Order)

// LMScore is the authors' measure of fluency.
var LMScore = rewriting(experiments.Score{Name: "lm_score", Title: "LM score", Aspect: experiments.Fluency, Value: mean}, 8*time.Microsecond,
	func(l *corpus.Language) (string, measure) {
		model := reward.Model(l)
		return modelSignature, func(_ corpus.Instance, output corpus.Sentence) []float64 {
			return []float64{model.Score(output.Words()), 1}
		}
	})

var heldOutModel = corpus.PerLanguage(func(l *corpus.Language) *ngram.Model {
	return ngram.Train(reward.Order, reward.Words(l.HeldApart()))
})

// HeldOutPerplexity measures fluency with a model of text that no system has seen.
var HeldOutPerplexity = rewriting(
	experiments.Score{Name: "heldout_perplexity", Title: "Held-out perplexity", Aspect: experiments.Fluency, LowerIsBetter: true, Value: perplexity}, 3*time.Microsecond,
	func(l *corpus.Language) (string, measure) {
		model := heldOutModel(l)
		return modelSignature, func(_ corpus.Instance, output corpus.Sentence) []float64 { return surprise(model, output.Words()) }
	})

// ControlAgreement is the share of outputs whose ratio of readabilities falls in the
// level that was asked for. Its statistics are agreed, asked, and then one for each level.
var ControlAgreement = rewriting(
	experiments.Score{
		Name: "control_agreement", Title: "Control agreement", Aspect: experiments.Style, Selects: true, NeedsLevel: true,
		Value: func(sum []float64) float64 { return 100 * mean(sum) },
	}, 0,
	func(*corpus.Language) (string, measure) {
		return "rho:1.05,1.1", func(in corpus.Instance, output corpus.Sentence) []float64 {
			stats, level := make([]float64, 2+len(corpus.Levels())), reward.Level(in.Reference, output)
			if level == in.Level {
				stats[0] = 1
			}
			if in.Level != "" {
				stats[1] = 1
			}
			stats[2+reward.Control(level)] = 1
			return stats
		}
	})

// BLEU compares outputs with the human sentences.
var BLEU = bleuAgainst(experiments.Score{Name: "bleu", Title: "BLEU", Aspect: experiments.Content, Selects: true}, func(in corpus.Instance) corpus.Sentence { return in.Sentence })

// InputBLEU says how much of its input an output keeps.
var InputBLEU = bleuAgainst(experiments.Score{Name: "input_bleu", Title: "BLEU to input"}, func(in corpus.Instance) corpus.Sentence { return in.Reference })

func bleuAgainst(score experiments.Score, reference func(corpus.Instance) corpus.Sentence) experiments.Metric {
	score.Value = bleuValue
	return experiments.Metric{
		Name:     score.Name,
		Version:  1,
		Scores:   []experiments.Score{score},
		Estimate: perToken(0, 500*time.Nanosecond),
		Prepare: func(_ context.Context, data *corpus.Dataset, _ experiments.Resources) (experiments.Scorer, error) {
			if !slices.ContainsFunc(data.Test, func(in corpus.Instance) bool { return len(reference(in)) > 0 }) {
				return nil, fmt.Errorf("%s has no human sentences to compare with; choose input_bleu instead", data.Name)
			}
			return scorer{fmt.Sprintf("order:%d|smooth:none|case:lower", bleu.Order), func(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
				stats := bleu.Count(output.Lower(), reference(in).Lower())
				return experiments.Verdict{Stats: stats[:]}
			}}, nil
		},
	}
}
