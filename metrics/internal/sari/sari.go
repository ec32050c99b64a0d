// Package sari scores a rewriting by the words that it adds, keeps and deletes (Xu et al.,
// 2016), as EASSE's corpus_sari does by default.
package sari

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/bleu"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

const order = 4

// Metric is the mean F1 of the three edits, over the orders of n-grams.
var Metric = scorer.Metric(1,
	experiments.Score{
		Name: "sari", Title: "SARI", Aspect: experiments.Style, Value: value,
		Summary: "How well the words that are added, kept and deleted match those of the human rewritings.",
	},
	experiments.Needs{Task: corpus.Rewrite, Answers: true}, func(data *corpus.Dataset) scorer.Each {
		return scorer.OfText(fmt.Sprintf("%s|order:%d|case:lower|tok:13a|mean:macro|deletion:f1", scorer.Answers(data), order), count)
	})

// An edit counts the n-grams that the output and the answers treat in one way.
type edit struct{ both, output, answers int }

func (e *edit) add(output, answers int) {
	e.both, e.output, e.answers = e.both+min(output, answers), e.output+output, e.answers+answers
}

// count has two statistics for each order and edit: twice the agreement, and the two totals together. F1 is their ratio.
func count(in corpus.Instance, output string) (stats []float64) {
	source, written, answers := bleu.Tokens(in.ReferenceText), bleu.Tokens(output), bleu.TokensOfEach(in.Answers)
	for n := 1; n <= order; n++ {
		type uses struct{ source, output, answers int }
		grams := map[string]*uses{}
		each := func(words []string, use func(*uses)) {
			for i := 0; i+n <= len(words); i++ {
				gram := strings.Join(words[i:i+n], " ")
				if grams[gram] == nil {
					grams[gram] = &uses{}
				}
				use(grams[gram])
			}
		}
		// The source and the output weigh as much as all the answers together.
		each(source, func(u *uses) { u.source += len(answers) })
		each(written, func(u *uses) { u.output += len(answers) })
		for _, answer := range answers {
			each(answer, func(u *uses) { u.answers++ })
		}
		var added, kept, deleted edit
		for _, u := range grams {
			if u.source == 0 {
				added.add(min(u.output, 1), min(u.answers, 1))
			}
			kept.add(min(u.source, u.output), min(u.source, u.answers))
			deleted.add(max(u.source-u.output, 0), max(u.source-u.answers, 0))
		}
		for _, e := range []edit{added, kept, deleted} {
			stats = append(stats, float64(2*e.both), float64(e.output+e.answers))
		}
	}
	return stats
}

func value(sum []float64) (total float64) {
	for f1 := range slices.Chunk(sum, 2) {
		total += experiments.Percent(f1[0], f1[1])
	}
	return total / float64(len(sum)/2)
}
