package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Draw returns n instances of a split, in their order, and the same ones every time. They are
// drawn at random because neighbouring instances share their game or restaurant. A larger draw holds a smaller one.
func Draw[T any](split []T, n int) []T { return At(split, Drawn(len(split), n)) }

// Drawn returns the positions of a [Draw] from a split of some size.
func Drawn(size, n int) []int {
	chosen := Order(size, 1)[:min(size, n)]
	slices.Sort(chosen)
	return chosen
}

// At returns the items at some positions, or all if those are nil.
func At[T any](items []T, positions []int) []T {
	if positions == nil {
		return items
	}
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// Order shuffles the positions of a split. A [Draw] takes the first for seed 1, so a study with that seed rates sentences that costly judges have read.
func Order(size int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 2)).Perm(size) }

// Sampled returns the dataset with a [Draw] of n test instances, which keep their ids.
// That is d itself if n is 0, or it has no more than n.
func (d *Dataset) Sampled(n int) *Dataset {
	if n == 0 || n >= len(d.Test) {
		return d
	}
	sampled := *d
	sampled.whole, sampled.Test, sampled.Hash = d, Draw(d.Test, n), HashOf(d.Hash, fmt.Sprint("test sample ", n))
	sampled.Title = fmt.Sprintf("%s (%d of %d test instances)", d.Title, n, len(d.Test))
	return &sampled
}

// Whole undoes [Dataset.Sampled].
func (d *Dataset) Whole() *Dataset {
	if d.whole != nil {
		return d.whole
	}
	return d
}
