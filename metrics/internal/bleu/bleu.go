// Package bleu computes corpus BLEU-4 (Papineni et al., 2002) as sacreBLEU does: on
// tokens with no tokeniser and no smoothing, and on ordinary text with its defaults.
package bleu

import (
	"cmp"
	"math"
	"slices"
)

// Order is the length of the longest n-grams.
const Order = 4

// Stats are the counts that BLEU is computed from. Those of a corpus are the sums
// of those of its sentences.
type Stats [2*Order + 1]float64

// The places in Stats. The first two begin runs of one count for each n.
const (
	matched         = 0     // n-grams of the output that some reference has as often
	written         = Order // n-grams of the output
	referenceLength = 2 * Order
)

// Count compares one output with its references.
func Count(output []string, references ...[]string) Stats {
	// Small numbers hash faster than words. Words that the references lack are 0.
	ids, most := make(map[string]int32, len(references[0])), make(map[gram]int, Order*len(references[0]))
	for i, reference := range references {
		for _, word := range reference {
			if ids[word] == 0 {
				ids[word] = int32(len(ids) + 1)
			}
		}
		counts := most
		if i > 0 {
			counts = make(map[gram]int, Order*len(reference))
		}
		eachGram(reference, ids, func(_ int, g gram) {
			counts[g]++
			most[g] = max(most[g], counts[g])
		})
	}
	var s Stats
	gap := func(reference []string) int { return max(len(reference)-len(output), len(output)-len(reference)) }
	s[referenceLength] = float64(len(slices.MinFunc(references, func(a, b []string) int { return cmp.Or(gap(a)-gap(b), len(a)-len(b)) })))
	eachGram(output, ids, func(n int, g gram) {
		s[written+n-1]++
		if most[g] > 0 {
			most[g]--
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

// smoothed gives each order that has no match half the share of the one before (Chen and Cherry, 2014).
func (s Stats) smoothed() Stats {
	share := 1.0
	for n := 1; n < Order; n++ {
		if s[matched+n] == 0 && s[written+n] > 0 {
			share /= 2
			s[matched+n] = share
		}
	}
	return s
}

// Value is the score of summed [Stats]. Those of ordinary text have one more, which asks for smoothing.
func Value(sum []float64) float64 {
	if s := Stats(sum); len(sum) > len(s) {
		return s.smoothed().Score()
	}
	return Stats(sum).Score()
}
