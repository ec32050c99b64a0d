package bleu

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

var (
	// Answers compares outputs with the human sentences.
	Answers = against(experiments.Score{
		Name: "bleu", Title: "BLEU", Aspect: experiments.Content, Selects: true,
		Summary: "Runs of up to four words shared with the human answers.",
	},
		experiments.Needs{Answers: true}, func(in corpus.Instance) (corpus.Sentence, []string) { return in.Sentence, in.Answers })
	// Input says how much of its input an output keeps.
	Input = against(experiments.Score{
		Name: "input_bleu", Title: "BLEU to input",
		Summary: "Runs of up to four words kept from the input. A copy scores 100.",
	},
		experiments.Needs{}, func(in corpus.Instance) (corpus.Sentence, []string) { return in.Reference, []string{in.ReferenceText} })
)

// against compares tokens where a dataset came as tokens, as its published figures do, and otherwise text.
func against(score experiments.Score, needs experiments.Needs, of func(corpus.Instance) (tokens corpus.Sentence, texts []string)) experiments.Metric {
	score.Value = Value
	return scorer.Metric(1, score, needs, func(data *corpus.Dataset) scorer.Each {
		if !data.Written {
			return scorer.Of(fmt.Sprintf("order:%d|smooth:none|case:lower", Order), func(in corpus.Instance, output corpus.Sentence) []float64 {
				reference, _ := of(in)
				stats := Count(output.Lower(), reference.Lower())
				return stats[:]
			})
		}
		references := scorer.References(data, func(in corpus.Instance) int {
			_, texts := of(in)
			return len(texts)
		})
		return scorer.OfText(fmt.Sprintf("%s|order:%d|smooth:exp|case:lower|tok:13a", references, Order), func(in corpus.Instance, output string) []float64 {
			_, texts := of(in)
			stats := Count(Tokens(output), TokensOfEach(texts)...)
			return append(stats[:], 1)
		})
	})
}
