// Package style scores how much of the reference's wording an output keeps.
package style

import (
	"fmt"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/bleu"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

// BLEU measures how much of the reference's wording an output keeps: BLEU
// against y′, with the content of both masked (section 6.2).
var BLEU = styleMetric(
	experiments.Score{
		Name: "style_bleu", Title: "Style BLEU", Selects: true,
		Summary: "How much of the reference's wording is kept, facts aside. A copy scores 100.",
	},
	func(corpus.Info) corpus.Sentence { return nil },
)

// BLEUReleased is BLEU with the mask of the authors' scorer. On NBA that
// is five tokens, which inflates the score, and is what the paper's column reports.
var BLEUReleased = styleMetric(
	experiments.Score{
		Name: "style_bleu_released", Title: "Style BLEU (released)",
		Summary: "Style BLEU as the paper's scorer counts it, which inflates it on basketball.",
	},
	func(info corpus.Info) corpus.Sentence { return info.ReleasedMask },
)

// styleMetric completes a score. Where spell gives no mask, it is one token.
func styleMetric(score experiments.Score, spell func(corpus.Info) corpus.Sentence) experiments.Metric {
	score.Aspect, score.Value = experiments.Style, bleu.Value
	return scorer.Metric(1, score, experiments.Needs{Task: corpus.Describe}, func(data *corpus.Dataset) scorer.Each {
		m := masker{values: data.Values(), mask: []string{"<M>"}} // no lower-cased word can equal it
		if spelling := spell(data.Info); len(spelling) > 0 {
			m.mask = spelling.Lower()
		}
		return scorer.Of(fmt.Sprintf("order:%d|smooth:none|case:lower|mask:%d", bleu.Order, len(m.mask)), func(in corpus.Instance, output corpus.Sentence) []float64 {
			stats := bleu.Count(m.apply(output), m.apply(in.Reference))
			return stats[:]
		})
	})
}

// A masker hides the content of sentences, so that only their style is compared.
type masker struct {
	values map[string]bool
	mask   []string
}

// apply masks numbers and values, and lower-cases the other words.
func (m masker) apply(s corpus.Sentence) []string {
	masked := make([]string, 0, len(s))
	for _, token := range s {
		if m.values[token] || corpus.IsNumber(token) {
			masked = append(masked, m.mask...)
		} else {
			masked = append(masked, strings.ToLower(token))
		}
	}
	return masked
}
