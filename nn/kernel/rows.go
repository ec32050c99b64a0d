package kernel

// The kernels in this file work row by row. A destination may be one of the sources.

// rows calls body for each row of first, once the others are known to have its shape.
func (e *Engine) rows(body func(i int), first Mat, others ...Mat) {
	for _, m := range others {
		m.mustBe(first.Rows, first.Cols)
	}
	e.each(first.Rows, 2*first.Cols, body)
}

// Copy sets y = x.
func (e *Engine) Copy(y, x Mat) { e.rows(func(i int) { copy(y.Row(i), x.Row(i)) }, y, x) }

// Scale sets y = a·x.
func (e *Engine) Scale(y, x Mat, a float32) {
	e.rows(func(i int) { e.routines.scale(y.Row(i), x.Row(i), a) }, y, x)
}

// Add sets z = x + y.
func (e *Engine) Add(z, x, y Mat) {
	e.rows(func(i int) { e.routines.add(z.Row(i), x.Row(i), y.Row(i)) }, z, x, y)
}

// Gather sets row i of y to row index[i] of x.
func (e *Engine) Gather(y, x Mat, index []int) {
	y.mustBe(len(index), x.Cols)
	e.rows(func(i int) { copy(y.Row(i), x.Row(index[i])) }, y)
}

// ScatterAdd is the transpose of Gather: it adds row i of y to row index[i] of x.
func (e *Engine) ScatterAdd(x, y Mat, index []int) {
	y.mustBe(len(index), x.Cols)
	e.split(x.Rows, y.Rows*y.Cols/x.Rows, func(_ *Arena, lo, hi int) {
		for i, to := range index {
			if lo <= to && to < hi {
				e.routines.add(x.Row(to), x.Row(to), y.Row(i))
			}
		}
	})
}

// Tanh sets y = tanh x.
func (e *Engine) Tanh(y, x Mat) { e.rows(func(i int) { e.routines.tanh(y.Row(i), x.Row(i)) }, y, x) }

// TanhGrad sets dx from the gradient and the value of y = tanh x.
func (e *Engine) TanhGrad(dx, dy, y Mat) {
	e.rows(func(i int) { e.routines.tanhGrad(dx.Row(i), dy.Row(i), y.Row(i)) }, dx, dy, y)
}

// WherePositive sets y to x where test > 0, and to 0 elsewhere. It serves both the
// rectifier and its gradient.
func (e *Engine) WherePositive(y, x, test Mat) {
	e.rows(func(i int) { e.routines.wherePositive(y.Row(i), x.Row(i), test.Row(i)) }, y, x, test)
}

// Dropout sets y to x with a share rate of its elements zeroed, and the rest scaled
// to make up for them. The same seed and shape zero the same elements.
func (e *Engine) Dropout(y, x Mat, rate float32, seed uint32) {
	e.rows(func(i int) {
		e.routines.dropout(y.Row(i), x.Row(i), seed+uint32(i*y.Cols), rate*(1<<24)-1, 1/(1-rate))
	}, y, x)
}

// cellCost is the work of one unit of an LSTM, in elements touched.
const cellCost = 12

// Cell takes one LSTM step from the cell state before. It overwrites gates with
// what CellGrad needs.
func (e *Engine) Cell(h, c, gates, before Mat) {
	gates.mustBe(h.Rows, 4*h.Cols)
	c.mustBe(h.Rows, h.Cols)
	before.mustBe(h.Rows, h.Cols)
	e.each(h.Rows, cellCost*h.Cols, func(i int) { e.routines.cell(h.Row(i), c.Row(i), gates.Row(i), before.Row(i)) })
}

// CellGrad overwrites gates with their gradient, and dc with that of the state before.
func (e *Engine) CellGrad(gates, dc, dh, c, before Mat) {
	gates.mustBe(dh.Rows, 4*dh.Cols)
	for _, m := range [...]Mat{dc, c, before} {
		m.mustBe(dh.Rows, dh.Cols)
	}
	e.each(dh.Rows, cellCost*dh.Cols, func(i int) {
		e.routines.cellGrad(gates.Row(i), dc.Row(i), dh.Row(i), c.Row(i), before.Row(i))
	})
}

// Norm is layer normalisation. The two rows of affine are the gain and the bias.
func (e *Engine) Norm(y, x, affine Mat) {
	affine.mustBe(2, x.Cols)
	gain, bias, share := affine.Row(0), affine.Row(1), 1/float32(x.Cols)
	e.rows(func(i int) { e.routines.norm(y.Row(i), x.Row(i), gain, bias, share) }, y, x)
}

// NormGrad turns d from the gradient of Norm's y into that of x, and adds to dAffine.
func (e *Engine) NormGrad(d, dAffine, x, affine Mat) {
	const chunk = 64 // rows in a partial sum, whatever the number of threads
	d.mustBe(x.Rows, x.Cols)
	affine.mustBe(2, x.Cols)
	chunks, gain, share := ceilDiv(x.Rows, chunk), affine.Row(0), 1/float32(x.Cols)
	e.shared.Reset()
	partial := e.shared.Zeros(2*chunks, x.Cols)
	e.each(chunks, 4*chunk*x.Cols, func(c int) {
		for i := c * chunk; i < min((c+1)*chunk, x.Rows); i++ {
			e.routines.normGrad(d.Row(i), partial.Row(2*c), partial.Row(2*c+1), x.Row(i), gain, share)
		}
	})
	for c := range chunks {
		e.Add(dAffine, dAffine, partial.Slice(2*c, 2))
	}
}
