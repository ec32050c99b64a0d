package cuda

import (
	"unsafe"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An operand is a matrix in the device's precision. Zeros fill its rows to a multiple of 16 bytes,
// as the quickest kernels need. Cols counts elements, and Stride 32-bit words.
type operand = mat

func (d *device) perWord() int {
	if d.bfloat16 {
		return 2
	}
	return 1
}

func (d *device) newOperand(arena *kernel.Arena, rows, cols int) operand {
	m := arena.New(rows, 4*ceilDiv(cols, 4*d.perWord()))
	m.Cols *= d.perWord()
	return m
}

// A transfer copies a matrix into one of perWord elements a word, and fills the rest with zeros.
type transfer struct {
	to, from   mat
	perWord    int
	transposed bool
}

func (t transfer) words() []uintptr {
	return append(words(t.to, t.from), uintptr(t.perWord), bit(t.transposed))
}

// transfer does two in one launch. The second may be the zero value.
func (d *device) transfer(first, second transfer) {
	g := elements(first.to)
	if second.to.Data != nil {
		g.x, g.y = max(g.x, elements(second.to).x), 2
	}
	d.launch("transfer", g, append(first.words(), second.words()...))
}

func (d *device) Pack(p *kernel.Packed, b mat)           { d.pack(p, b, b.Rows, b.Cols, true) }
func (d *device) PackTransposed(p *kernel.Packed, b mat) { d.pack(p, b, b.Cols, b.Rows, false) }

// pack gives p a row of Words for each of its columns.
func (d *device) pack(p *kernel.Packed, b mat, rows, cols int, transposed bool) {
	b.MustBe(b.Rows, b.Cols)
	if p.Rows != rows || p.Cols != cols {
		*p = kernel.Packed{Rows: rows, Cols: cols, Words: d.newOperand(&d.packed, cols, rows)}
	}
	d.transfer(transfer{p.Words, b, d.perWord(), transposed}, transfer{})
}

// A call of cuBLAS costs the host as much as five launches, and several times that for
// a shape that it has not seen. So it gets only large products, in few shapes.
const (
	smallProduct = 300 << 20 // multiplications
	rowsApart    = 128
)

func (d *device) Mul(c, a mat, b *kernel.Packed, init mat) {
	c.MustBe(a.Rows, b.Cols)
	a.MustBe(c.Rows, b.Rows)
	if init.Data != nil {
		init.MustBe(c.Rows, c.Cols)
	}
	bulk := c.Rows
	if d.bfloat16 {
		if bulk -= bulk % rowsApart; d.rowwise || c.Rows*c.Cols*a.Cols <= smallProduct {
			bulk = 0
		}
		name := "multiply"
		if a.Cols%8 == 0 && a.Stride%4 == 0 && address(a)%16 == 0 {
			name = "multiplyAligned"
		}
		const tile = 32
		d.launch(name, grid{ceilDiv(c.Rows-bulk, tile), ceilDiv(c.Cols, tile), blockThreads}, append(words(c, a, b.Words, init), uintptr(bulk)))
	}
	if bulk == 0 {
		return
	}
	c = c.Slice(0, bulk)
	var start transfer
	if init.Data != nil && address(init) != address(c) {
		start = transfer{to: c, from: init, perWord: 1}
	}
	d.scratch.Reset()
	left := d.newOperand(&d.scratch, bulk, a.Cols)
	d.transfer(transfer{to: left, from: a, perWord: d.perWord()}, start)
	d.multiply(c, left, b.Words, false, init.Data != nil)
}

func (d *device) AddOuter(c, sum, a, b mat) {
	c.MustBe(a.Cols, b.Cols)
	a.MustBe(b.Rows, c.Rows)
	b.MustBe(a.Rows, c.Cols)
	if a.Rows == 0 {
		return
	}
	d.scratch.Reset()
	padded := func(m mat) transfer {
		return transfer{to: d.newOperand(&d.scratch, rowsApart*ceilDiv(m.Rows, rowsApart), m.Cols), from: m, perWord: d.perWord()}
	}
	left, right := padded(a), padded(b)
	d.transfer(left, right)
	d.multiply(c, left.to, right.to, true, true)
	if sum.Data != nil {
		sum.MustBe(1, c.Cols)
		d.addRows(sum, b)
	}
}

var zeroAndOne = [2]float32{0, 1}

// multiply sets c to aᵀ·b if outer, and else to a·bᵀ, or adds that to it. cuBLAS reads
// matrices by columns, which transposes them all, so it is asked for cᵀ.
func (d *device) multiply(c mat, a, b operand, outer, add bool) {
	const (
		float32Type, bfloat16Type = 0, 14
		sumInFloat32              = 68
		defaultAlgorithm          = ^uintptr(0)
	)
	depth, operands := a.Cols, uintptr(float32Type)
	if outer {
		depth = a.Rows
	}
	if d.bfloat16 {
		operands = bfloat16Type
	}
	d.enqueue(func() error {
		return cublas.gemmEx.call(d.blas, bit(!outer), bit(outer), uintptr(c.Cols), uintptr(c.Rows), uintptr(depth),
			uintptr(unsafe.Pointer(&zeroAndOne[1])), address(b), operands, uintptr(b.Stride*d.perWord()), address(a), operands, uintptr(a.Stride*d.perWord()),
			uintptr(unsafe.Pointer(&zeroAndOne[bit(add)])), address(c), float32Type, uintptr(c.Stride), sumInFloat32, defaultAlgorithm)
	})
}

func bit(set bool) uintptr {
	if set {
		return 1
	}
	return 0
}
