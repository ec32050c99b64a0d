package kernel

// An Arena hands out matrices that all expire together, so that a training step
// allocates nothing once the first few have run.
type Arena struct {
	blocks [][]float32 // each block's length is the part in use
	size   int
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
	// The margin lets the block serve the same matrix of a somewhat larger batch.
	block := make([]float32, roundUp(max(1, size+size/4, min(2*a.size, maxGrowth)), hugePage))
	preferHugePages(block)
	a.blocks, a.size = append(a.blocks, block[:0]), a.size+len(block)
	return a.New(rows, cols)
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
