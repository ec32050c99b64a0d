// Package bleu computes corpus BLEU-4 (Papineni et al., 2002) against one
// reference, as sacreBLEU does with no tokeniser and no smoothing.
package bleu

import (
	"fmt"
	"math"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

// Order is the length of the longest n-grams.
const Order = 4

// Stats are the counts that BLEU is computed from. Those of a corpus are the sums
// of those of its sentences.
type Stats [2*Order + 1]float64

// The places in Stats. The first two begin runs of one count for each n.
const (
	matched         = 0     // n-grams of the output that the reference has as often
	written         = Order // n-grams of the output
	referenceLength = 2 * Order
)

// Count compares one output with its reference.
func Count(output, reference []string) Stats {
	// Small numbers hash faster than words. Words that the reference lacks are 0.
	ids := make(map[string]int32, len(reference))
	for i, word := range reference {
		ids[word] = int32(i + 1)
	}
	unused := make(map[gram]int, Order*len(reference))
	eachGram(reference, ids, func(_ int, g gram) { unused[g]++ })

	var s Stats
	s[referenceLength] = float64(len(reference))
	eachGram(output, ids, func(n int, g gram) {
		s[written+n-1]++
		if unused[g] > 0 {
			unused[g]--
			s[matched+n-1]++
		}
	})
	return s
}

// A gram holds the ids of up to Order words, each plus one, and then zeros.
type gram [Order]int32

func eachGram(words []string, ids map[string]int32, visit func(n int, g gram)) {
	var window gram // the latest word first
	for i, word := range words {
		copy(window[1:], window[:])
		window[0] = ids[word] + 1
		var g gram
		for n := 1; n <= min(Order, i+1); n++ {
			g[n-1] = window[n-1]
			visit(n, g)
		}
	}
}

// Score returns BLEU, from 0 to 100. It is 0 unless some 4-gram matches.
func (s Stats) Score() float64 {
	logScore := 0.0
	for n := range Order {
		if s[matched+n] == 0 {
			return 0
		}
		logScore += math.Log(s[matched+n]/s[written+n]) / Order
	}
	brevity := min(0, 1-s[referenceLength]/s[written])
	// Scaling last makes a perfect score exactly 100.
	return 100 * math.Exp(logScore+brevity)
}

var (
	// Answers compares outputs with the human sentences.
	Answers = against(experiments.Score{Name: "bleu", Title: "BLEU", Aspect: experiments.Content, Selects: true},
		experiments.Needs{Answers: true}, func(in corpus.Instance) corpus.Sentence { return in.Sentence })
	// Input says how much of its input an output keeps.
	Input = against(experiments.Score{Name: "input_bleu", Title: "BLEU to input"},
		experiments.Needs{}, func(in corpus.Instance) corpus.Sentence { return in.Reference })
)

func against(score experiments.Score, needs experiments.Needs, reference func(corpus.Instance) corpus.Sentence) experiments.Metric {
	score.Value = Value
	return scorer.Metric(1, score, needs, func(*corpus.Dataset) scorer.Each {
		return scorer.Of(fmt.Sprintf("order:%d|smooth:none|case:lower", Order), func(in corpus.Instance, output corpus.Sentence) []float64 {
			stats := Count(output.Lower(), reference(in).Lower())
			return stats[:]
		})
	})
}

// Value is the score of summed [Stats].
func Value(sum []float64) float64 { return Stats(sum).Score() }
