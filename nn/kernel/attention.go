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

// NewTransposed returns room for the memory as Scores reads it: each sequence is
// transposed, and cut into panels so that the part in use is contiguous.
func (l Layout) NewTransposed(arena *Arena, dim int) Mat {
	return arena.New(len(l.Memory)*ceilDiv(l.Width, panelWidth)*dim, panelWidth)
}

// transposedAt returns the panel of memoryT that holds row j of sequence i.
func (l Layout) transposedAt(memoryT Mat, dim, i, j int) Mat {
	return memoryT.Slice((i*ceilDiv(l.Width, panelWidth)+j/panelWidth)*dim, dim)
}

// Transpose fills memoryT, which comes from NewTransposed.
func (e *Engine) Transpose(memoryT, memory Mat, l Layout) {
	e.each(len(l.Memory), memory.Rows*memory.Cols/len(l.Memory), func(i int) {
		rows := memory.Of(l.Memory[i])
		for j := 0; j < rows.Rows; j += panelWidth {
			n := widthAt(j, rows.Rows)
			e.transpose(l.transposedAt(memoryT, rows.Cols, i, j).Columns(0, n), rows.Slice(j, n))
		}
	})
}

// Remember stores the key and value of each query as row slots[query] of its memory.
func (e *Engine) Remember(keysT, values, newKeys, newValues Mat, slots []int, l Layout) {
	e.each(len(l.Queries), 4*newKeys.Rows*newKeys.Cols/len(l.Queries), func(i int) {
		for row := l.Queries[i].Start; row < l.Queries[i].Start+l.Queries[i].Len; row++ {
			slot := slots[row]
			copy(values.Of(l.Memory[i]).Row(slot), newValues.Row(row))
			column := l.transposedAt(keysT, newKeys.Cols, i, slot).from(0, slot%panelWidth)
			for d, x := range newKeys.Row(row) {
				column[d*panelWidth] = x
			}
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
	memoryT.mustBe(memoryT.Rows, panelWidth)
	if mask.Data != nil {
		mask.mustBe(s.Rows, l.Width)
	}
	e.sequences(l, s, func(i int, s Mat) {
		// Whole vectors are quicker, and the excess is never read.
		first, cols := l.Queries[i].Start, min(roundUp(l.Memory[i].Len, 8), l.Width)
		for j := 0; j < cols; j += panelWidth {
			start, startStride := mask.orZeros(first, j)
			keys, next := l.transposedAt(memoryT, dim, i, j), l.transposedAt(memoryT, dim, min(i+1, len(l.Memory)-1), j)
			for h := range l.Heads {
				e.routines.single.panel(s.from(0, h*l.Width+j), start, queries.from(first, h*size), keys.from(h*size, 0),
					s.Stride, startStride, queries.Stride, 1, panelWidth, s.Rows, widthAt(j, cols), size, next.from(h*size, 0), pace(s.Rows))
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
		e.weigh(out.Of(l.Queries[i]), weights, weights.Stride, 1, memory, l.Memory, i, l)
	})
}

// Spread is the transpose of Mix: it sets each row of memory to the weighted sum of
// its queries.
func (e *Engine) Spread(memory, weights, queries Mat, l Layout) {
	queries.mustBe(weights.Rows, memory.Cols)
	e.sequences(l, weights, func(i int, weights Mat) {
		e.weigh(memory.Of(l.Memory[i]), weights, 1, weights.Stride, queries, l.Queries, i, l)
	})
}

// weigh sets out = weights·all.Of(spans[i]) for each head, reading weights by the
// given strides.
func (e *Engine) weigh(out, weights Mat, row, step int, all Mat, spans []Span, i int, l Layout) {
	in, size := all.Of(spans[i]), all.Cols/l.Heads
	next := all.from(spans[min(i+1, len(spans)-1)].Start, 0)
	for h := range l.Heads {
		for j := 0; j < size; j += panelWidth {
			e.routines.single.panel(out.from(0, h*size+j), zeros[:], weights.from(0, h*l.Width), in.from(0, h*size+j),
				out.Stride, 0, row, step, in.Stride, out.Rows, widthAt(j, size), in.Rows, next[h*size+j:], 4*in.Stride)
		}
	}
}
