// Package metrics lists the built-in scores and judges. Each has a package below it.
package metrics

import (
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/bleu"
	"github.com/ctrltext/ctrltext/metrics/internal/chrf"
	"github.com/ctrltext/ctrltext/metrics/internal/classifier"
	"github.com/ctrltext/ctrltext/metrics/internal/extractor"
	"github.com/ctrltext/ctrltext/metrics/internal/fluency"
	"github.com/ctrltext/ctrltext/metrics/internal/formality"
	"github.com/ctrltext/ctrltext/metrics/internal/grounded"
	"github.com/ctrltext/ctrltext/metrics/internal/perplexity"
	"github.com/ctrltext/ctrltext/metrics/internal/sari"
	"github.com/ctrltext/ctrltext/metrics/internal/similarity"
	"github.com/ctrltext/ctrltext/metrics/internal/style"
	"github.com/ctrltext/ctrltext/metrics/internal/verbatim"
)

// All returns them, in the order that tables show them.
func All() []experiments.Metric {
	return []experiments.Metric{
		extractor.Metric,
		classifier.Metric,
		grounded.On(grounded.NLI),
		similarity.On(similarity.MiniLM),
		style.BLEU,
		style.BLEUReleased,
		verbatim.Metric,
		fluency.On(fluency.DistilBERT, fluency.InEnglish),
		perplexity.Metric,
		formality.Readability,
		formality.Relatedness,
		formality.LMScore,
		formality.ControlAgreement,
		formality.FleschKincaid,
		formality.HeldOutPerplexity,
		bleu.Answers,
		chrf.Metric,
		sari.Metric,
		bleu.Input,
	}
}
