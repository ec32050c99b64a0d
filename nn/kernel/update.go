package kernel

// updateChunk is the length of the pieces that threads share out.
const updateChunk = 4096

// chunks calls body, in parallel, for each piece of n elements that cost so much each.
func (e *processor) chunks(n, cost int, body func(i, lo, hi int)) {
	e.each(ceilDiv(n, updateChunk), cost*updateChunk, func(i int) { body(i, i*updateChunk, min((i+1)*updateChunk, n)) })
}

func (e *processor) SumSquares(weights []Weights) (total float64) {
	for _, w := range weights {
		e.shared.Reset()
		x := w.Grad.Data
		partial := e.shared.New(1, ceilDiv(len(x), updateChunk)).Data
		e.chunks(len(x), 1, func(i, lo, hi int) { partial[i] = e.routines.dot(x[lo:hi], x[lo:hi]) })
		var sum float64
		for _, p := range partial {
			sum += float64(p)
		}
		total += sum
	}
	return total
}

func (e *processor) Adam(weights []Weights, s AdamStep) {
	for _, w := range weights {
		e.chunks(len(w.Value.Data), 4, func(_, lo, hi int) {
			e.routines.adam(w.Value.Data[lo:hi], w.Grad.Data[lo:hi], w.First.Data[lo:hi], w.Second.Data[lo:hi], s.Clip, s.Beta1, s.Beta2, s.Rate, s.Epsilon)
		})
	}
}
