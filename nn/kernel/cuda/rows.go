package cuda

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// each launches a kernel with a thread for each element of matrices of one shape.
func (d *device) each(name string, mats []mat, more ...uintptr) {
	for _, m := range mats {
		m.MustBe(mats[0].Rows, mats[0].Cols)
	}
	d.launch(name, elements(mats[0]), append(words(mats...), more...))
}

func (d *device) Clear(y mat)                  { d.each("clear", []mat{y}) }
func (d *device) Copy(y, x mat)                { d.each("copy", []mat{y, x}) }
func (d *device) Scale(y, x mat, a float32)    { d.each("scale", []mat{y, x}, double(a)) }
func (d *device) Add(z, x, y mat)              { d.each("add", []mat{z, x, y}) }
func (d *device) Tanh(y, x mat)                { d.each("tanhOf", []mat{y, x}) }
func (d *device) TanhGrad(dx, dy, y mat)       { d.each("tanhGrad", []mat{dx, dy, y}) }
func (d *device) WherePositive(y, x, test mat) { d.each("wherePositive", []mat{y, x, test}) }

func (d *device) GELU(y, x mat, c kernel.GELU) { d.each("gelu", []mat{y, x}, coefficients(c)...) }

func (d *device) GELUGrad(dy, x mat, c kernel.GELU) {
	d.each("geluGrad", []mat{dy, x}, coefficients(c)...)
}

func coefficients(c kernel.GELU) []uintptr {
	return []uintptr{double(c[0]), double(c[1]), double(c[2]), double(c[3]), double(c[4])}
}

func (d *device) ScaleRows(y, x, a mat) {
	a.MustBe(x.Rows, 1)
	d.each("scaleRows", []mat{y, x}, words(a)...)
}

func (d *device) AddDots(sums, x, y mat, gain float32) {
	sums.MustBe(x.Rows, 1)
	y.MustBe(x.Rows, x.Cols)
	d.launch("addDots", warps(x), append(words(sums, x, y), double(gain)))
}

func (d *device) Shares(y, x mat) {
	y.MustBe(x.Rows, 2)
	d.each("shares", []mat{x}, words(y)...)
}

func (d *device) Dropout(y, x mat, rate float32, seed uint32) {
	d.each("dropout", []mat{y, x}, uintptr(seed), double(rate*(1<<24)-1), double(1/(1-rate)))
}

func (d *device) Gather(y, x mat, index []int) {
	y.MustBe(len(index), x.Cols)
	for _, i := range index {
		// A stray read would end every run that shares the GPU.
		if i < 0 || i >= x.Rows {
			panic(fmt.Sprintf("cuda: row %d of %d", i, x.Rows))
		}
	}
	d.each("gather", []mat{y}, append(words(x), d.send(index)...)...)
}

// ScatterAdd lists the sources of each row, so that one thread adds them in order.
func (d *device) ScatterAdd(x, y mat, index []int) {
	y.MustBe(len(index), x.Cols)
	starts, sources := make([]int, x.Rows+1), make([]int, len(index))
	for _, to := range index {
		starts[:x.Rows][to]++
	}
	for row := range x.Rows {
		starts[row+1] += starts[row]
	}
	for i, to := range slices.Backward(index) {
		starts[to]--
		sources[starts[to]] = i
	}
	d.each("scatterAdd", []mat{x}, append(words(y), d.send(starts, sources)...)...)
}

func (d *device) Cell(h, c, gates, before mat) {
	gates.MustBe(h.Rows, 4*h.Cols)
	d.each("cell", []mat{h, c, before}, words(gates)...)
}

func (d *device) CellGrad(gates, dc, dh, c, before mat) {
	gates.MustBe(dh.Rows, 4*dh.Cols)
	d.each("cellGrad", []mat{dc, dh, c, before}, words(gates)...)
}

func (d *device) Norm(y, x, affine mat, epsilon float32) {
	y.MustBe(x.Rows, x.Cols)
	affine.MustBe(2, x.Cols)
	d.launch("normalize", warps(x), append(words(y, x, affine), double(epsilon)))
}

func (d *device) NormGrad(dy, dAffine, x, affine mat, epsilon float32) {
	dy.MustBe(x.Rows, x.Cols)
	affine.MustBe(2, x.Cols)
	dAffine.MustBe(2, x.Cols)
	d.scratch.Reset()
	parts := d.scratch.New(x.Rows, 2*x.Cols)
	d.launch("normalizeGrad", warps(x), append(words(dy, parts, x, affine), double(epsilon)))
	d.addRows(dAffine, parts)
}

// addRows adds the sum of x's rows to the elements of sums, taken row after row.
func (d *device) addRows(sums, x mat) {
	const columns, threads = 8, 1024 // of a block
	d.launch("addRows", grid{ceilDiv(x.Cols, columns), 1, threads}, words(sums, x))
}
