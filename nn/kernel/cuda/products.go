package cuda

import (
	"unsafe"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An operand is a matrix in the device's precision, whose rows start where cuBLAS's
// quickest kernels need them to. Cols counts elements, and Stride 32-bit words.
type operand = mat

func (d *device) perWord() int {
	if d.bfloat16 {
		return 2
	}
	return 1
}

func (d *device) newOperand(arena *kernel.Arena, like mat) operand {
	m := arena.New(like.Rows, 4*ceilDiv(like.Cols, 4*d.perWord()))
	m.Cols = like.Cols
	return m
}

// A transfer copies a matrix into one of perWord elements a word.
type transfer struct {
	to, from mat
	perWord  int
}

// transfer does two in one launch. The second may be the zero value.
func (d *device) transfer(first, second transfer) {
	g := elements(first.to)
	if second.to.Data != nil {
		g.x, g.y = max(g.x, elements(second.to).x), 2
	}
	d.launch("transfer", g, append(words(first.to, first.from, second.to, second.from), uintptr(first.perWord), uintptr(second.perWord)))
}

func (d *device) Pack(p *kernel.Packed, b mat) {
	d.pack(p, b, kernel.Packed{Rows: b.Rows, Cols: b.Cols})
}

func (d *device) PackTransposed(p *kernel.Packed, b mat) {
	d.pack(p, b, kernel.Packed{Rows: b.Cols, Cols: b.Rows, Transposed: true})
}

func (d *device) pack(p *kernel.Packed, b mat, as kernel.Packed) {
	b.MustBe(b.Rows, b.Cols)
	if as.Words = p.Words; as.Words.Rows != b.Rows || as.Words.Cols != b.Cols {
		as.Words = d.newOperand(&d.packed, b)
	}
	*p = as
	d.transfer(transfer{p.Words, b, d.perWord()}, transfer{})
}

func (d *device) Mul(c, a mat, b *kernel.Packed, init mat) {
	c.MustBe(a.Rows, b.Cols)
	a.MustBe(c.Rows, b.Rows)
	var start transfer
	if init.Data != nil && address(init) != address(c) {
		init.MustBe(c.Rows, c.Cols)
		start = transfer{c, init, 1}
	}
	d.scratch.Reset()
	left := d.newOperand(&d.scratch, a)
	d.transfer(transfer{left, a, d.perWord()}, start)
	d.multiply(c, left, b.Words, false, b.Transposed, init.Data != nil)
}

func (d *device) AddOuter(c, sum, a, b mat) {
	c.MustBe(a.Cols, b.Cols)
	a.MustBe(b.Rows, c.Rows)
	b.MustBe(a.Rows, c.Cols)
	d.scratch.Reset()
	left, right := d.newOperand(&d.scratch, a), d.newOperand(&d.scratch, b)
	d.transfer(transfer{left, a, d.perWord()}, transfer{right, b, d.perWord()})
	d.multiply(c, left, right, true, false, true)
	if sum.Data != nil {
		sum.MustBe(1, c.Cols)
		d.addRows(sum, b)
	}
}

var zeroAndOne = [2]float32{0, 1}

// multiply sets c to a·b, or adds that to it. cuBLAS reads matrices by columns, which
// transposes them all, so it is asked for cᵀ = bᵀ·aᵀ.
func (d *device) multiply(c mat, a, b operand, transposeA, transposeB, add bool) {
	const (
		float32Type, bfloat16Type = 0, 14
		sumInFloat32              = 68
		defaultAlgorithm          = ^uintptr(0)
	)
	if a.Rows == 0 {
		return
	}
	depth, operands := a.Cols, uintptr(float32Type)
	if transposeA {
		depth = a.Rows
	}
	if d.bfloat16 {
		operands = bfloat16Type
	}
	d.enqueue(func() error {
		return cublas.gemmEx.call(d.blas, bit(transposeB), bit(transposeA), uintptr(c.Cols), uintptr(c.Rows), uintptr(depth),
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
