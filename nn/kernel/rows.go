package kernel

import "math"

// rows calls body for each row of first, once the others are known to have its shape.
func (e *processor) rows(body func(i int), first Mat, others ...Mat) {
	for _, m := range others {
		m.MustBe(first.Rows, first.Cols)
	}
	e.each(first.Rows, 2*first.Cols, body)
}

func (*processor) Clear(y Mat) {
	if y.Stride == y.Cols {
		clear(y.Data[:y.Rows*y.Cols])
		return
	}
	for i := range y.Rows {
		clear(y.Row(i))
	}
}

func (e *processor) Copy(y, x Mat) { e.rows(func(i int) { copy(y.Row(i), x.Row(i)) }, y, x) }

func (e *processor) Scale(y, x Mat, a float32) {
	e.rows(func(i int) { e.routines.scale(y.Row(i), x.Row(i), a) }, y, x)
}

func (e *processor) Add(z, x, y Mat) {
	e.rows(func(i int) { e.routines.add(z.Row(i), x.Row(i), y.Row(i)) }, z, x, y)
}

func (e *processor) ScaleRows(y, x, a Mat) {
	a.MustBe(x.Rows, 1)
	e.rows(func(i int) { e.routines.scale(y.Row(i), x.Row(i), a.Row(i)[0]) }, y, x)
}

func (e *processor) AddDots(sums, x, y Mat, gain float32) {
	sums.MustBe(x.Rows, 1)
	e.rows(func(i int) {
		sum, other := &sums.Row(i)[0], y.Row(i)
		for j, v := range x.Row(i) {
			*sum += gain * v * other[j]
		}
	}, x, y)
}

func (e *processor) Shares(y, x Mat) {
	y.MustBe(x.Rows, 2)
	e.rows(func(i int) {
		odds := math.Exp(float64(min(max(x.Row(i)[0], -40), 40)))
		y.Row(i)[0], y.Row(i)[1] = float32(odds/(1+odds)), float32(1/(1+odds))
	}, x)
}

func (e *processor) Gather(y, x Mat, index []int) {
	y.MustBe(len(index), x.Cols)
	e.rows(func(i int) { copy(y.Row(i), x.Row(index[i])) }, y)
}

func (e *processor) ScatterAdd(x, y Mat, index []int) {
	y.MustBe(len(index), x.Cols)
	e.split(x.Rows, y.Rows*y.Cols/x.Rows, func(_ *Arena, lo, hi int) {
		for i, to := range index {
			if lo <= to && to < hi {
				e.routines.add(x.Row(to), x.Row(to), y.Row(i))
			}
		}
	})
}

func (e *processor) Tanh(y, x Mat) { e.rows(func(i int) { e.routines.tanh(y.Row(i), x.Row(i)) }, y, x) }

func (e *processor) TanhGrad(dx, dy, y Mat) {
	e.rows(func(i int) { e.routines.tanhGrad(dx.Row(i), dy.Row(i), y.Row(i)) }, dx, dy, y)
}

func (e *processor) GELU(y, x Mat, c GELU) {
	e.rows(func(i int) { e.routines.gelu(y.Row(i), x.Row(i), c[0], c[1], c[2], c[3], c[4]) }, y, x)
}

func (e *processor) GELUGrad(d, x Mat, c GELU) {
	e.rows(func(i int) { e.routines.geluGrad(d.Row(i), x.Row(i), c[0], c[1], c[2], c[3], c[4]) }, d, x)
}

func (e *processor) WherePositive(y, x, test Mat) {
	e.rows(func(i int) { e.routines.wherePositive(y.Row(i), x.Row(i), test.Row(i)) }, y, x, test)
}

func (e *processor) Dropout(y, x Mat, rate float32, seed uint32) {
	e.rows(func(i int) {
		e.routines.dropout(y.Row(i), x.Row(i), seed+uint32(i*y.Cols), rate*(1<<24)-1, 1/(1-rate))
	}, y, x)
}

// cellCost is the work of one unit of an LSTM, in elements touched.
const cellCost = 12

func (e *processor) Cell(h, c, gates, before Mat) {
	gates.MustBe(h.Rows, 4*h.Cols)
	c.MustBe(h.Rows, h.Cols)
	before.MustBe(h.Rows, h.Cols)
	e.each(h.Rows, cellCost*h.Cols, func(i int) { e.routines.cell(h.Row(i), c.Row(i), gates.Row(i), before.Row(i)) })
}

func (e *processor) CellGrad(gates, dc, dh, c, before Mat) {
	gates.MustBe(dh.Rows, 4*dh.Cols)
	for _, m := range [...]Mat{dc, c, before} {
		m.MustBe(dh.Rows, dh.Cols)
	}
	e.each(dh.Rows, cellCost*dh.Cols, func(i int) {
		e.routines.cellGrad(gates.Row(i), dc.Row(i), dh.Row(i), c.Row(i), before.Row(i))
	})
}

func (e *processor) Norm(y, x, affine Mat, epsilon float32) {
	affine.MustBe(2, x.Cols)
	gain, bias, share := affine.Row(0), affine.Row(1), 1/float32(x.Cols)
	e.rows(func(i int) { e.routines.norm(y.Row(i), x.Row(i), gain, bias, share, epsilon) }, y, x)
}

func (e *processor) NormGrad(d, dAffine, x, affine Mat, epsilon float32) {
	const chunk = 64 // rows in a partial sum, whatever the number of threads
	d.MustBe(x.Rows, x.Cols)
	affine.MustBe(2, x.Cols)
	chunks, gain, share := ceilDiv(x.Rows, chunk), affine.Row(0), 1/float32(x.Cols)
	e.shared.Reset()
	partial := e.shared.Zeros(2*chunks, x.Cols)
	e.each(chunks, 4*chunk*x.Cols, func(c int) {
		for i := c * chunk; i < min((c+1)*chunk, x.Rows); i++ {
			e.routines.normGrad(d.Row(i), partial.Row(2*c), partial.Row(2*c+1), x.Row(i), gain, share, epsilon)
		}
	})
	for c := range chunks {
		e.Add(dAffine, dAffine, partial.Slice(2*c, 2))
	}
}
