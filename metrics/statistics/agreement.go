package statistics

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Alpha is Krippendorff's α for ordinal values. Each unit holds the values that
// its raters gave, however many they were. It is NaN where no unit has two values,
// or all values are the same.
//
// The ordinal distance of two values is the square of the gap between their
// mid-ranks, and the mean distance within a group is twice its sample variance.
func Alpha(units [][]float64) float64 {
	pairable := slices.DeleteFunc(slices.Clone(units), func(unit []float64) bool { return len(unit) < 2 })
	all := ranks(slices.Concat(pairable...))
	observed, rest := 0.0, all
	for _, unit := range pairable {
		observed += float64(len(unit)) * stat.Variance(rest[:len(unit)], nil)
		rest = rest[len(unit):]
	}
	return 1 - observed/(float64(len(all))*stat.Variance(all, nil))
}

// Spearman is the correlation of the ranks of two lists. It is NaN where either
// does not vary.
func Spearman(a, b []float64) float64 { return stat.Correlation(ranks(a), ranks(b), nil) }

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]float64, len(values))
	for i, v := range values {
		below := sort.SearchFloat64s(sorted, v)
		through := sort.Search(len(sorted), func(j int) bool { return sorted[j] > v })
		ranks[i] = float64(below+1+through) / 2
	}
	return ranks
}
