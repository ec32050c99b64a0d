package kernel

// A Layout says which queries attend to which memory. Queries and memory are rows
// of two matrices, whose columns are split evenly among the heads. A matrix of
// weights has a row for each query, and Width columns for each head.
//
// These products are small, so they stay in float32, which needs no packing.
type Layout struct {
	Heads int
	Width int // WidthFor the longest memory
	// The rows Queries[i], if there are any, attend to the rows Memory[i].
	Queries, Memory []Span
}

// WidthFor returns the Width that holds a memory of n rows.
func WidthFor(n int) int { return roundUp(n, cacheLine) }

// Transpose copies each span of src, transposed, to its own src.Cols rows of dst,
// from column at. Scores needs its memory in that form.
func (e *Engine) Transpose(dst, src Mat, spans []Span, at int) {
	e.each(len(spans), src.Rows*src.Cols/len(spans), func(i int) {
		if span := spans[i]; span.Len > 0 {
			e.transpose(dst.Slice(i*src.Cols, src.Cols).Columns(at, span.Len), src.Of(span))
		}
	})
}

// sequences calls body for each run of queries, with its rows of weights.
func (e *Engine) sequences(l Layout, weights Mat, body func(i int, weights Mat)) {
	weights.mustBe(weights.Rows, l.Heads*l.Width)
	e.each(len(l.Queries), 16*weights.Rows*weights.Cols/len(l.Queries), func(i int) {
		if l.Queries[i].Len == 0 {
			return
		}
		if n := l.Memory[i].Len; n < 1 || n > l.Width {
			panic("kernel: a memory is empty or wider than its layout")
		}
		body(i, weights.Of(l.Queries[i]))
	})
}

// Scores sets s to the products of queries with their transposed memory, plus mask.
// All heads share the mask, which has Width columns or is the zero Mat.
func (e *Engine) Scores(s, queries, memoryT, mask Mat, l Layout) {
	dim, size := queries.Cols, queries.Cols/l.Heads
	queries.mustBe(s.Rows, size*l.Heads)
	memoryT.mustBe(len(l.Memory)*dim, l.Width)
	if mask.Data != nil {
		mask.mustBe(s.Rows, l.Width)
	}
	e.sequences(l, s, func(i int, s Mat) {
		// Whole vectors are quicker, and the excess is never read.
		first, cols := l.Queries[i].Start, min(roundUp(l.Memory[i].Len, 8), l.Width)
		for h := range l.Heads {
			for j := 0; j < cols; j += panelWidth {
				start, startStride := mask.orZeros(first, j)
				e.routines.single.panel(s.from(0, h*l.Width+j), start, queries.from(first, h*size), memoryT.from(i*dim+h*size, j),
					s.Stride, startStride, queries.Stride, 1, memoryT.Stride, s.Rows, widthAt(j, cols), size)
			}
		}
	})
}

// Softmax turns scores, times gain, into weights in place.
func (e *Engine) Softmax(s Mat, gain float32, l Layout) {
	e.sequences(l, s, func(i int, s Mat) {
		for row := range s.Rows {
			for h := range l.Heads {
				e.routines.softmax(s.from(row, h*l.Width)[:l.Memory[i].Len], gain)
			}
		}
	})
}

// SoftmaxGrad turns d from the gradient of the weights into that of the scores.
func (e *Engine) SoftmaxGrad(d, weights Mat, gain float32, l Layout) {
	weights.mustBe(d.Rows, d.Cols)
	e.sequences(l, d, func(i int, d Mat) {
		for row := range d.Rows {
			for h := range l.Heads {
				e.routines.softmaxGrad(d.from(row, h*l.Width)[:l.Memory[i].Len], weights.from(l.Queries[i].Start+row, h*l.Width), gain)
			}
		}
	})
}

// Mix sets each query's row of out to the weighted sum of its memory.
func (e *Engine) Mix(out, weights, memory Mat, l Layout) {
	out.mustBe(weights.Rows, memory.Cols)
	e.sequences(l, weights, func(i int, weights Mat) {
		e.weigh(out.Of(l.Queries[i]), weights, weights.Stride, 1, memory.Of(l.Memory[i]), l)
	})
}

// Spread is the transpose of Mix: it sets each row of memory to the weighted sum of
// its queries.
func (e *Engine) Spread(memory, weights, queries Mat, l Layout) {
	queries.mustBe(weights.Rows, memory.Cols)
	e.sequences(l, weights, func(i int, weights Mat) {
		e.weigh(memory.Of(l.Memory[i]), weights, 1, weights.Stride, queries.Of(l.Queries[i]), l)
	})
}

// weigh sets out = weights·in for each head, reading weights by the given strides.
func (e *Engine) weigh(out, weights Mat, row, step int, in Mat, l Layout) {
	size := in.Cols / l.Heads
	for h := range l.Heads {
		for j := 0; j < size; j += panelWidth {
			e.routines.single.panel(out.from(0, h*size+j), zeros[:], weights.from(0, h*l.Width), in.from(0, h*size+j),
				out.Stride, 0, row, step, in.Stride, out.Rows, widthAt(j, size), in.Rows)
		}
	}
}
