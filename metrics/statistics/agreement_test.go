package statistics

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The four observers and twelve units of Krippendorff (2011), "Computing
// Krippendorff's Alpha-Reliability", whose ordinal α is 0.815.
func TestAlphaOfThePublishedExample(t *testing.T) {
	units := [][]float64{
		{1, 1, 1}, {2, 2, 3, 2}, {3, 3, 3, 3}, {3, 3, 3, 3}, {2, 2, 2, 2}, {1, 2, 3, 4},
		{4, 4, 4, 4}, {1, 1, 2, 1}, {2, 2, 2, 2}, {5, 5, 5}, {1, 1}, {3},
	}
	if got := Alpha(units); !(math.Abs(got-0.815) < 0.0005) {
		t.Errorf("got %v", got)
	}
}

func TestUndefinedCases(t *testing.T) {
	for i, got := range []float64{
		Alpha(nil), Alpha([][]float64{{1}, {2}}), Alpha([][]float64{{3, 3}, {3, 3}}),
		Spearman(nil, nil), Spearman([]float64{1}, []float64{2}), Spearman([]float64{1, 2}, []float64{3, 3}),
	} {
		if !math.IsNaN(got) {
			t.Errorf("case %d gives %v", i, got)
		}
	}
}

func TestAlphaDependsOnOrderAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grade := rapid.SampledFrom([]float64{1, 2, 3, 4, 5})
		units := append(rapid.SliceOf(rapid.SliceOfN(grade, 0, 4)).Draw(t, "units"), []float64{1, 2})
		before := Alpha(units)
		for _, unit := range units {
			for i, v := range unit {
				unit[i] = -v * v
			}
		}
		if after := Alpha(units); !(before <= 1 && math.Abs(after-before) < 1e-9) {
			t.Errorf("α went from %v to %v", before, after)
		}
	})
}

func TestSpearmanAveragesTies(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
	if got := Spearman([]float64{1, 5, 5, 900}, []float64{0, 7, 3, 8}); !(math.Abs(got-math.Sqrt(0.9)) < 1e-12) {
		t.Errorf("got %v", got)
	}
}
