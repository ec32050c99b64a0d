package kernel

import (
	"cmp"
	"slices"
)

// An Arena hands out matrices that all expire together, so that a training step
// allocates nothing once the first few have run.
type Arena struct {
	// Device holds the memory. If it is nil, the host does.
	Device Device

	blocks [][]float32 // each block's length is the part in use
	size   int
	pool   *pool // or nil
}

// A pool passes blocks between the arenas of one engine.
type pool struct {
	arenas []*Arena
	free   [][]float32
}

// Sizes in elements. Blocks are whole huge pages, so they are whole pages of any size.
const (
	cacheLine = 16
	// A GPU's library chooses how to multiply, and so how to round, by alignment up to this.
	alignment = 64
	hugePage  = 1 << 19
	maxGrowth = 8 * hugePage
)

// New returns a matrix with undefined contents and no gaps between its rows.
func (a *Arena) New(rows, cols int) Mat {
	size := roundUp(rows*cols, alignment)
	for i, block := range a.blocks {
		if used := len(block); cap(block)-used >= size {
			a.blocks[i] = block[:used+size]
			return Mat{rows, cols, cols, block[used : used+rows*cols : used+rows*cols]}
		}
	}
	block := a.newBlock(size)
	a.blocks, a.size = append(a.blocks, block[:0]), a.size+cap(block)
	return a.New(rows, cols)
}

func (a *Arena) newBlock(size int) []float32 {
	if p := a.pool; p != nil {
		if i := slices.IndexFunc(p.free, func(block []float32) bool { return cap(block) >= size }); i >= 0 {
			block := p.free[i]
			p.free = slices.Delete(p.free, i, i+1)
			return block
		}
	}
	// The margin lets the block serve the same matrix of a somewhat larger batch.
	return a.device().Allocate(roundUp(max(1, size+size/4, min(a.size, maxGrowth)), hugePage))
}

// host allocates and clears, which need none of a processor's state.
var host Device = &processor{}

func (a *Arena) device() Device { return cmp.Or(a.Device, host) }

// Zeros returns a matrix of zeros.
func (a *Arena) Zeros(rows, cols int) Mat {
	m := a.New(rows, cols)
	a.Clear(m)
	return m
}

// Clear sets one of the arena's matrices to zero.
func (a *Arena) Clear(m Mat) { a.device().Clear(m) }

// Reset takes back every matrix that was handed out.
func (a *Arena) Reset() {
	for i := range a.blocks {
		a.blocks[i] = a.blocks[i][:0]
	}
}
