package kernel

// updateChunk is the length of the pieces that threads share out.
const updateChunk = 4096

// SumSquares returns the sum of the squares of x.
func (e *Engine) SumSquares(x []float32) (sum float64) {
	e.shared.Reset()
	partial := e.shared.New(1, ceilDiv(len(x), updateChunk)).Data
	e.each(len(partial), updateChunk, func(i int) {
		chunk := x[i*updateChunk : min((i+1)*updateChunk, len(x))]
		partial[i] = e.routines.dot(chunk, chunk)
	})
	for _, p := range partial {
		sum += float64(p)
	}
	return sum
}

// AdamStep holds the scalars of one update. Rate and Epsilon include the bias
// corrections, and Clip multiplies the gradient.
type AdamStep struct{ Clip, Beta1, Beta2, Rate, Epsilon float32 }

// Adam updates the weights w and their first and second moments, and clears grad.
func (e *Engine) Adam(w, grad, first, second []float32, s AdamStep) {
	e.each(ceilDiv(len(w), updateChunk), 4*updateChunk, func(i int) {
		lo, hi := i*updateChunk, min((i+1)*updateChunk, len(w))
		e.routines.adam(w[lo:hi], grad[lo:hi], first[lo:hi], second[lo:hi], s.Clip, s.Beta1, s.Beta2, s.Rate, s.Epsilon)
	})
}
