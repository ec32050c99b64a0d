package match_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus/match"
)

// heaviest tries every matching of the rows to the columns that are not taken.
func heaviest(weights [][]int, taken uint) int {
	if len(weights) == 0 {
		return 0
	}
	best := heaviest(weights[1:], taken)
	for c, w := range weights[0] {
		if taken&(1<<c) == 0 {
			best = max(best, w+heaviest(weights[1:], taken|1<<c))
		}
	}
	return best
}

func TestBestEqualsExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(0, 6).Draw(t, "rows"), rapid.IntRange(0, 6).Draw(t, "cols")
		weights := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(-3, 20), cols, cols), rows, rows).Draw(t, "weights")
		partners, total := match.Best(rows, cols, func(r, c int) int { return weights[r][c] })

		sum, taken := 0, map[int]bool{}
		for r, c := range partners {
			if c == match.None {
				continue
			}
			if taken[c] || weights[r][c] <= 0 {
				t.Fatalf("%v is not a matching of positive weights", partners)
			}
			sum, taken[c] = sum+weights[r][c], true
		}
		if want := heaviest(weights, 0); len(partners) != rows || total != want || sum != want {
			t.Fatalf("%v weighs %d and claims %d; the best weighs %d", partners, sum, total, want)
		}
	})
}
