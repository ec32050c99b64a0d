package kernel

// A Layout says which queries attend to which memory. Queries and memory are rows
// of two matrices, whose columns are split evenly among the heads. A matrix of
// weights has a row for each query, and Width columns for each head.
type Layout struct {
	Heads int
	Width int // WidthFor the longest memory
	// The rows Queries[i], if there are any, attend to the rows Memory[i].
	Queries, Memory []Span
}

// WidthFor returns the Width that holds a memory of n rows.
func WidthFor(n int) int { return roundUp(n, cacheLine) }

// NewCache transposes each sequence, and cuts it into panels so that the part in use
// is contiguous.
func (*processor) NewCache(arena *Arena, cols int, l Layout) Mat {
	return arena.New(len(l.Memory)*ceilDiv(l.Width, panelWidth)*cols, panelWidth)
}

// transposedAt returns the panel of memoryT that holds row j of sequence i.
func (l Layout) transposedAt(memoryT Mat, dim, i, j int) Mat {
	return memoryT.Slice((i*ceilDiv(l.Width, panelWidth)+j/panelWidth)*dim, dim)
}

func (e *processor) Arranged(arena *Arena, memory Mat, l Layout) Mat {
	memoryT := e.NewCache(arena, memory.Cols, l)
	e.each(len(l.Memory), memory.Rows*memory.Cols/len(l.Memory), func(i int) {
		rows := memory.Of(l.Memory[i])
		for j := 0; j < rows.Rows; j += panelWidth {
			n := widthAt(j, rows.Rows)
			e.transpose(l.transposedAt(memoryT, rows.Cols, i, j).Columns(0, n), rows.Slice(j, n))
		}
	})
	return memoryT
}

func (e *processor) Remember(keysT, values, newKeys, newValues Mat, slots []int, l Layout) {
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

func (e *processor) Attend(out, weights, queries, keysT, values, mask Mat, gain float32, l Layout) {
	e.scores(weights, queries, keysT, mask, l)
	e.sequences(l, weights, func(i int, s Mat) {
		for row := range s.Rows {
			for h := range l.Heads {
				head := s.from(row, h*l.Width)[:l.Width]
				e.routines.softmax(head[:l.Memory[i].Len], gain)
				if out.Data == nil {
					clear(head[l.Memory[i].Len:])
				}
			}
		}
	})
	if out.Data != nil {
		e.mix(out, weights, values, l)
	}
}

func (e *processor) AttendGrad(dQueries, dScores, dOut, weights, keys, valuesT Mat, gain float32, l Layout) {
	if dOut.Data != nil {
		e.scores(dScores, dOut, valuesT, Mat{}, l)
	}
	weights.MustBe(dScores.Rows, dScores.Cols)
	e.sequences(l, dScores, func(i int, d Mat) {
		for row := range d.Rows {
			for h := range l.Heads {
				e.routines.softmaxGrad(d.from(row, h*l.Width)[:l.Memory[i].Len], weights.from(l.Queries[i].Start+row, h*l.Width), gain)
			}
		}
	})
	e.mix(dQueries, dScores, keys, l)
}

// sequences calls body for each run of queries, with its rows of weights.
func (e *processor) sequences(l Layout, weights Mat, body func(i int, weights Mat)) {
	weights.MustBe(weights.Rows, l.Heads*l.Width)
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

// scores sets s to the products of queries with their transposed memory, plus mask.
func (e *processor) scores(s, queries, memoryT, mask Mat, l Layout) {
	dim, size := queries.Cols, queries.Cols/l.Heads
	queries.MustBe(s.Rows, size*l.Heads)
	memoryT.MustBe(memoryT.Rows, panelWidth)
	if mask.Data != nil {
		mask.MustBe(s.Rows, max(mask.Cols, WidthFor(Longest(l.Memory))))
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

// mix sets each query's row of out to the weighted sum of its memory.
func (e *processor) mix(out, weights, memory Mat, l Layout) {
	out.MustBe(weights.Rows, memory.Cols)
	e.sequences(l, weights, func(i int, weights Mat) {
		e.weigh(out.Of(l.Queries[i]), weights, weights.Stride, 1, memory, l.Memory, i, l)
	})
}

func (e *processor) Spread(memory, weights, queries Mat, l Layout) {
	queries.MustBe(weights.Rows, memory.Cols)
	e.sequences(l, weights, func(i int, weights Mat) {
		e.weigh(memory.Of(l.Memory[i]), weights, 1, weights.Stride, queries, l.Queries, i, l)
	})
}

// weigh sets out = weights·all.Of(spans[i]) for each head, reading weights by the
// given strides.
func (e *processor) weigh(out, weights Mat, row, step int, all Mat, spans []Span, i int, l Layout) {
	in, size := all.Of(spans[i]), all.Cols/l.Heads
	next := all.from(spans[min(i+1, len(spans)-1)].Start, 0)
	for h := range l.Heads {
		for j := 0; j < size; j += panelWidth {
			e.routines.single.panel(out.from(0, h*size+j), zeros[:], weights.from(0, h*l.Width), in.from(0, h*size+j),
				out.Stride, 0, row, step, in.Stride, out.Rows, widthAt(j, size), in.Rows, next[h*size+j:], 4*in.Stride)
		}
	}
}
