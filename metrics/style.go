package metrics

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/bleu"
)

// StyleBLEU measures how much of the reference's wording an output keeps: BLEU
// against y′, with the content of both masked (section 6.2).
var StyleBLEU = styleMetric(
	experiments.Score{Name: "style_bleu", Title: "Style BLEU", Selects: true},
	func(corpus.Info) corpus.Sentence { return nil },
)

// StyleBLEUReleased is StyleBLEU with the mask of the authors' scorer. On NBA that
// is five tokens, which inflates the score, and is what the paper's column reports.
var StyleBLEUReleased = styleMetric(
	experiments.Score{Name: "style_bleu_released", Title: "Style BLEU (released)"},
	func(info corpus.Info) corpus.Sentence { return info.ReleasedMask },
)

// styleMetric completes a score. Where spell gives no mask, it is one token.
func styleMetric(score experiments.Score, spell func(corpus.Info) corpus.Sentence) experiments.Metric {
	score.Aspect = experiments.Style
	score.Value = bleuValue
	return experiments.Metric{
		Name:     score.Name,
		Version:  1,
		Scores:   []experiments.Score{score},
		Estimate: perToken(20*time.Nanosecond, 500*time.Nanosecond),
		Prepare: func(_ context.Context, data *corpus.Dataset, _ experiments.Resources) (experiments.Scorer, error) {
			m := masker{values: data.Values(), mask: []string{"<M>"}} // no lower-cased word can equal it
			if spelling := spell(data.Info); len(spelling) > 0 {
				m.mask = strings.Fields(strings.ToLower(spelling.String()))
			}
			return scorer{
				signature: fmt.Sprintf("order:%d|smooth:none|case:lower|mask:%d", bleu.Order, len(m.mask)),
				examine: func(in corpus.Instance, output corpus.Sentence) experiments.Verdict {
					stats := bleu.Count(m.apply(output), m.apply(in.Reference))
					return experiments.Verdict{Stats: stats[:]}
				},
			}, nil
		},
	}
}

func bleuValue(sum []float64) float64 { return bleu.Stats(sum).Score() }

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
