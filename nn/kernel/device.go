package kernel

// A Device computes on matrices in its own memory, for one goroutine at a time. Only a
// CPU's matrices can be read through Data; all others cross by Upload and Download.
// Slices of indices stay on the host, and may be changed once a call returns.
//
// Unless a method says otherwise, a destination may be one of its sources.
type Device interface {
	// Allocate returns memory with undefined contents, which lasts as long as the device.
	Allocate(elements int) []float32
	Upload(dst, host Mat)
	Download(host, src Mat)
	// Breadth says how many times more rows than a CPU the device should get at once.
	Breadth() int
	// SetThreads sets how many threads later calls may use.
	SetThreads(n int)

	Products
	Rows
	Attention
	Classes
	Updates
}

// Products are the matrix products of layers, in the device's precision.
type Products interface {
	// Pack sets p to b, and PackTransposed to bᵀ.
	Pack(p *Packed, b Mat)
	PackTransposed(p *Packed, b Mat)
	// Mul sets c = a·b + init. init may be c itself, a repeated row, or the zero Mat,
	// but a must not overlap c.
	Mul(c, a Mat, b *Packed, init Mat)
	// AddOuter adds aᵀ·b to c, and the sum of b's rows to sum unless that is the zero
	// Mat. These are the gradients of a linear layer's weights and bias.
	AddOuter(c, sum, a, b Mat)
}

// Packed is a right operand that a device has laid out, in its own way and memory, for
// many products.
type Packed struct {
	Rows, Cols int
	Words      Mat
}

// Rows are the kernels that work row by row.
type Rows interface {
	// Clear sets y = 0.
	Clear(y Mat)
	// Copy sets y = x.
	Copy(y, x Mat)
	// Scale sets y = a·x.
	Scale(y, x Mat, a float32)
	// ScaleRows multiplies each row of x by its element of the column a.
	ScaleRows(y, x, a Mat)
	// Add sets z = x + y.
	Add(z, x, y Mat)
	// AddDots adds, to the column sums, gain times the product of each row of x with that of y.
	AddDots(sums, x, y Mat, gain float32)
	// Gather sets row i of y to row index[i] of x, which must not overlap it.
	Gather(y, x Mat, index []int)
	// ScatterAdd is the transpose of Gather: it adds row i of y to row index[i] of x.
	ScatterAdd(x, y Mat, index []int)
	// Tanh sets y = tanh x.
	Tanh(y, x Mat)
	// TanhGrad sets dx from the gradient and the value of y = tanh x.
	TanhGrad(dx, dy, y Mat)
	// GELU sets y = x·Φ(x).
	GELU(y, x Mat, form GELU)
	// GELUGrad turns d from the gradient of GELU's y into that of x.
	GELUGrad(d, x Mat, form GELU)
	// Shares sets the two columns of y to σ(x) and 1 − σ(x), each precise when it is small.
	Shares(y, x Mat)
	// WherePositive sets y to x where test > 0, and to 0 elsewhere. It serves both the
	// rectifier and its gradient.
	WherePositive(y, x, test Mat)
	// Dropout sets y to x with a share rate of its elements zeroed, and the rest scaled
	// to make up for them. The same seed and shape zero the same elements.
	Dropout(y, x Mat, rate float32, seed uint32)
	// Cell takes one LSTM step from the cell state before. It overwrites gates with
	// what CellGrad needs.
	Cell(h, c, gates, before Mat)
	// CellGrad overwrites gates with their gradient, and dc with that of the state before.
	CellGrad(gates, dc, dh, c, before Mat)
	// Norm is layer normalisation. The two rows of affine are the gain and the bias.
	Norm(y, x, affine Mat, epsilon float32)
	// NormGrad turns d from the gradient of Norm's y into that of x, and adds to dAffine.
	NormGrad(d, dAffine, x, affine Mat, epsilon float32)
}

// A GELU writes the normal distribution Φ(x) as σ(c₀x + c₁x³ + … + c₄x⁹).
type GELU [5]float32

// The two forms of Hendrycks and Gimpel (2016). The first is fitted, and is within 4e-6 of the true function.
var (
	ExactGELU = GELU{1.5956552, 0.07293986, -0.00025095232, -6.0934412e-05, 2.2252643e-06}
	TanhGELU  = GELU{1.5957691, 0.07135482}
)

// Attention is dot-product attention. Its products are small, so they stay in float32.
type Attention interface {
	// Arranged returns the rows of memory as the device reads them when it multiplies
	// them by queries: either a copy from arena, or memory itself.
	Arranged(arena *Arena, memory Mat, l Layout) Mat
	// NewCache returns room for arranged rows, Width of them for each sequence.
	NewCache(arena *Arena, cols int, l Layout) Mat
	// Remember stores the key and value of each query as row slots[query] of its memory.
	// keys comes from NewCache.
	Remember(keys, values, newKeys, newValues Mat, slots []int, l Layout)
	// Attend sets weights to softmax(gain·(queries·keys + mask)) for arranged keys, and
	// each query's row of out to the weighted sum of its values. All heads share the
	// mask, which covers WidthFor the longest memory or is the zero Mat.
	//
	// Weights past the end of a memory are undefined. But if out is the zero Mat, the
	// weights are the result: those are then 0, and values is not read.
	Attend(out, weights, queries, keys, values, mask Mat, gain float32, l Layout)
	// AttendGrad sets the gradients of Attend's queries and of its scores. Here the
	// values are arranged, and the keys are not. If dOut is the zero Mat, dScores
	// must hold the gradient of the weights.
	AttendGrad(dQueries, dScores, dOut, weights, keys, values Mat, gain float32, l Layout)
	// Spread sets each row of memory to the weighted sum of its queries.
	Spread(memory, weights, queries Mat, l Layout)
}

// Classes are the kernels that take the softmax p of each row i of logits, less the
// classes banned[i]. A class past the last column has no probability.
type Classes interface {
	// CrossEntropyGrad replaces logits with the gradient of a loss. If terms has one
	// column, it holds weights, and is replaced by the losses
	//
	//	−weight·log p(target)
	//
	// If its rows are (weight, share, rest), they are replaced by
	//
	//	−weight·log(share·p(target) + rest)
	//
	// and the gradients of share and rest.
	CrossEntropyGrad(logits, terms Mat, targets []int, banned [][]int)
	// Likeliest sets choices[i][:k] to the likeliest classes, best first, and finds the
	// probability of each further choice's class. It overwrites logits.
	Likeliest(choices [][]Choice, k int, logits Mat, banned [][]int)
}

// Updates are the kernels of the optimiser. Their matrices have no gaps between rows.
type Updates interface {
	// SumSquares returns the sum of the squares of all gradients.
	SumSquares(weights []Weights) float64
	// Adam updates the values and their moments, and clears the gradients.
	Adam(weights []Weights, s AdamStep)
}

// Weights are a matrix that is learnt, with its gradient and that gradient's moments.
type Weights struct{ Value, Grad, First, Second Mat }

// AdamStep holds the scalars of one update. Rate and Epsilon include the bias
// corrections, and Clip multiplies the gradient.
type AdamStep struct{ Clip, Beta1, Beta2, Rate, Epsilon float32 }
