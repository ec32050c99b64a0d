// Package vectors learns word vectors, and compares sentences by them.
package vectors

import (
	"math"
	"slices"
)

// A Space holds vectors of one width, by word.
type Space map[string][]float32

// Relatedness is the cosine between the mean vectors of the words that only a has
// and of those that only b has. If one sentence has all the words of the other, all
// their words are compared, so a copy scores 1. Words without a vector count for
// nothing, and a side with none scores 0.
func (s Space) Relatedness(a, b []string) float64 {
	onlyA, onlyB := without(a, b), without(b, a)
	switch {
	case len(a) == 0 || len(b) == 0:
		return 0
	case len(onlyA) == 0 && len(onlyB) == 0:
		return 1
	case len(onlyA) == 0 || len(onlyB) == 0:
		onlyA, onlyB = a, b
	}
	x, y := s.sum(onlyA), s.sum(onlyB)
	var xy, xx, yy float64
	for i := range min(len(x), len(y)) {
		xy, xx, yy = xy+x[i]*y[i], xx+x[i]*x[i], yy+y[i]*y[i]
	}
	if xy == 0 {
		return 0
	}
	return xy / math.Sqrt(xx*yy)
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return slices.Contains(others, w) })
}

func (s Space) sum(words []string) (sum []float64) {
	for _, word := range words {
		vector := s[word]
		if len(sum) == 0 {
			sum = make([]float64, len(vector))
		}
		for i, x := range vector {
			sum[i] += float64(x)
		}
	}
	return sum
}
