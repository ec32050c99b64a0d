// Package chrf computes the F-score of character n-grams (Popović, 2015) as sacreBLEU does by default.
package chrf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
)

const (
	order = 6
	beta  = 2 // how much more recall counts than precision
)

// The statistics of each order.
const (
	written = iota
	wanted
	matched
	counts
)

// Metric compares each output with the answer that suits it best.
var Metric = scorer.Metric(1,
	experiments.Score{
		Name: "chrf", Title: "chrF", Aspect: experiments.Content, Value: value,
		Summary: "Runs of up to six characters shared with the closest human answer.",
	},
	experiments.Needs{Answers: true}, func(data *corpus.Dataset) scorer.Each {
		signature := fmt.Sprintf("%s|order:%d|beta:%d|case:kept|space:no", scorer.Answers(data), order, beta)
		return scorer.OfText(signature, func(in corpus.Instance, output string) (best []float64) {
			grams := gramsOf(output)
			for _, answer := range in.Answers {
				if stats := compare(grams, gramsOf(answer)); best == nil || value(stats) > value(best) {
					best = stats
				}
			}
			return best
		})
	})

// gramsOf returns the sorted n-grams of each order.
func gramsOf(text string) (grams [order][]string) {
	text = strings.Join(strings.Fields(text), "")
	var starts []int
	for at := range text + " " {
		starts = append(starts, at)
	}
	for n := range grams {
		for i := 0; i+n+1 < len(starts); i++ {
			grams[n] = append(grams[n], text[starts[i]:starts[i+n+1]])
		}
		slices.Sort(grams[n])
	}
	return grams
}

func compare(output, answer [order][]string) []float64 {
	stats := make([]float64, order*counts)
	for n := range order {
		a, b, s := output[n], answer[n], stats[n*counts:]
		if len(b) > 0 { // An answer too short for an order says nothing of it.
			s[written], s[wanted] = float64(len(a)), float64(len(b))
		}
		for len(a) > 0 && len(b) > 0 {
			switch strings.Compare(a[0], b[0]) {
			case -1:
				a = a[1:]
			case 1:
				b = b[1:]
			default:
				a, b = a[1:], b[1:]
				s[matched]++
			}
		}
	}
	return stats
}

// value averages precision and recall over the orders that both sides have.
func value(sum []float64) float64 {
	var precision, recall, orders float64
	for s := range slices.Chunk(sum, counts) {
		if s[written] > 0 && s[wanted] > 0 {
			precision, recall, orders = precision+s[matched]/s[written], recall+s[matched]/s[wanted], orders+1
		}
	}
	return experiments.Percent((1+beta*beta)*precision*recall, orders*(beta*beta*precision+recall))
}
