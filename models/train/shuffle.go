package train

import "math/rand/v2"

// A Shuffle deals batches from a training set, in a new order each epoch. A batch
// depends only on the seed and the update, so training can resume anywhere.
type Shuffle[T any] struct {
	items []T
	size  int
	seed  uint64
	epoch int
	order []int
}

// NewShuffle deals size items at a time.
func NewShuffle[T any](items []T, size int, seed uint64) *Shuffle[T] {
	return &Shuffle[T]{items: items, size: size, seed: seed, epoch: -1}
}

// Batch returns the items of an update, counted from 0.
func (s *Shuffle[T]) Batch(update int) []T {
	batch := make([]T, s.size)
	for i := range batch {
		at := update*s.size + i
		if epoch := at / len(s.items); epoch != s.epoch {
			s.epoch, s.order = epoch, rand.New(rand.NewPCG(s.seed, uint64(epoch)+1)).Perm(len(s.items))
		}
		batch[i] = s.items[s.order[at%len(s.items)]]
	}
	return batch
}
