package statistics

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestSampleStatistics(t *testing.T) {
	pair := func(low, high float64) []float64 { return []float64{low, high} }
	for name, c := range map[string]struct{ got, want []float64 }{
		"mean":      {pair(MeanInterval([]float64{1, 2, 3, 4, 5})), pair(1.0368, 4.9632)}, // 3 ± 2.7764 √0.5
		"no spread": {pair(MeanInterval([]float64{5, 5})), pair(5, 5)},
		"half":      {pair(ShareInterval(0.5, 100)), pair(0.4038, 0.5962)},
		"none":      {pair(ShareInterval(0, 20)), pair(0, 0.1611)}, // z² ÷ (20 + z²)
		"signs":     {[]float64{SignTest(8, 2), SignTest(0, 5), SignTest(4, 4), SignTest(0, 0)}, []float64{112.0 / 1024, 2.0 / 32, 1, 1}},
	} {
		if diff := cmp.Diff(c.want, c.got, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
