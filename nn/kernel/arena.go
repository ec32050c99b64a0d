package kernel

import "slices"

// An Arena hands out matrices that all expire together, so that a training step
// allocates nothing once the first few have run.
type Arena struct {
	blocks [][]float32 // each block's length is the part in use
	size   int
	pool   *pool // or nil
}

// A pool passes blocks between the arenas of one engine.
type pool struct {
	arenas []*Arena
	free   [][]float32
}

// NewArena returns an arena that Recycle empties.
func (e *Engine) NewArena() *Arena {
	a := &Arena{pool: &e.pool}
	e.pool.arenas = append(e.pool.arenas, a)
	return a
}

// Recycle expires the matrices of all arenas from NewArena, and lets any of them have
// the memory. Training and search take turns, so they then need only the larger share.
func (e *Engine) Recycle() {
	for _, a := range e.pool.arenas {
		e.pool.free, a.blocks, a.size = append(e.pool.free, a.blocks...), nil, 0
	}
	slices.SortFunc(e.pool.free, func(a, b []float32) int { return cap(a) - cap(b) })
}

// Sizes in elements. Blocks are whole huge pages, so they are whole pages of any size.
const (
	cacheLine = 16
	hugePage  = 1 << 19
	maxGrowth = 8 * hugePage
)

// New returns a matrix with undefined contents and no gaps between its rows.
func (a *Arena) New(rows, cols int) Mat {
	size := roundUp(rows*cols, cacheLine)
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
	block := make([]float32, roundUp(max(1, size+size/4, min(a.size, maxGrowth)), hugePage))
	preferHugePages(block)
	return block
}

// Zeros returns a matrix of zeros.
func (a *Arena) Zeros(rows, cols int) Mat {
	m := a.New(rows, cols)
	clear(m.Data)
	return m
}

// Reset takes back every matrix that was handed out.
func (a *Arena) Reset() {
	for i := range a.blocks {
		a.blocks[i] = a.blocks[i][:0]
	}
}
