package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const panelWidth = 32

// physical returns vector register i. Instructions that are encoded by hand need
// to know their registers' numbers.
func (v *vectors) physical(i int) reg.Register {
	size := reg.S256
	if v.wide() {
		size = reg.S512
	}
	return reg.LookupPhysical(reg.KindVector, reg.Index(i), size)
}

// evex encodes a 512-bit instruction of opcode map 0F38 on three registers, for
// the bfloat16 instructions that Go's assembler lacks.
func evex(prefix, opcode, dst, first, second int) {
	inverted := func(r, bit int) int { return ^r >> bit & 1 }
	for _, x := range []int{
		0x62,
		inverted(dst, 3)<<7 | inverted(second, 4)<<6 | inverted(second, 3)<<5 | inverted(dst, 4)<<4 | 2,
		^first&15<<3 | 4 | prefix,
		0x40 | inverted(first, 4)<<3,
		opcode,
		0xc0 | dst&7<<3 | second&7,
	} {
		b.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []op{operand.U8(x)}})
	}
}

func vdpbf16ps(dst, x, y int)           { evex(2, 0x52, dst, x, y) }
func vcvtne2ps2bf16(dst, high, low int) { evex(3, 0x72, dst, high, low) }

// A format says what each word of a and b holds.
type format int

const (
	float32s  format = iota // one
	bfloat16s               // two
	int16s                  // two, and the word after the last is their scale
)

// A panelWriter emits c = init + a·b for one panel of at most 32 columns.
type panelWriter struct {
	*vectors
	format                 format
	c, init, a, rows, next reg.Register
	last                   reg.Register // AVX-512: the mask of the last vector of a row
}

// panel emits one loop over tiles for each count of vectors in a row. AVX2 has no
// cheap masks, so it takes only multiples of 8 columns.
func (v *vectors) panel(name string, f format) {
	const signature = "func(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, next []float32, nextStep int)"
	v.routine(name, signature, func() {
		p := panelWriter{vectors: v, format: f, c: base("c"), init: base("init"), a: base("a"), rows: integer("rows"), next: base("next")}
		height := 3 // the sums, a's words and one vector of b fill AVX2's 16 registers
		if v.wide() {
			height = 8
			n := integer("cols")
			b.DECQ(n)
			b.ANDQ(operand.U8(15), n)
			b.INCQ(n)
			p.last = v.laneMask(n)
		}
		done := newLabel("done")
		for width := panelWidth / v.lanes; width > 0; width-- {
			narrower := newLabel("narrower")
			b.CMPQ(integer("cols"), operand.U8((width-1)*v.lanes))
			b.JLE(narrower)
			for h := height; h > 0; h-- {
				again, shorter := newLabel("tile"), newLabel("shorter")
				mark(again)
				b.CMPQ(p.rows, operand.U8(h))
				b.JL(shorter)
				p.tile(h, width)
				b.SUBQ(operand.U8(h), p.rows)
				b.JZ(done)
				b.JMP(again)
				mark(shorter)
			}
			b.JMP(done)
			mark(narrower)
		}
		mark(done)
	})
}

// tile emits the product of height rows and width vectors, and moves down past it.
func (p panelWriter) tile(height, width int) {
	sum := func(i, j int) int { return i*width + j }
	at := func(r reg.Register, j int) operand.Mem { return operand.Mem{Base: r, Disp: 4 * p.lanes * j} }

	// c is often far out of cache, and arrives while the sums are made.
	ahead, cStride := clone(p.c), inBytes("cStride")
	for i := range height {
		for j := range width {
			b.VXORPS(p.physical(sum(i, j)), p.physical(sum(i, j)), p.physical(sum(i, j)))
			if j*p.lanes%16 == 0 {
				b.PREFETCHT0(at(ahead, j))
			}
		}
		b.ADDQ(cStride, ahead)
	}

	aRow, aStep, bStep, depth := inBytes("aRow"), inBytes("aStep"), inBytes("bStep"), integer("depth")
	aRow3, right := offset(aRow, aRow, 2), base("b")
	left := []reg.Register{clone(p.a)}
	if height > 4 {
		left = append(left, offset(p.a, aRow, 4))
	}
	word := func(i int) operand.Mem {
		r := left[i/4]
		return []operand.Mem{{Base: r}, {Base: r, Index: aRow, Scale: 1}, {Base: r, Index: aRow, Scale: 2}, {Base: r, Index: aRow3, Scale: 1}}[i%4]
	}
	spare := height * width
	// cross emits combine for each sum, with the next word of its row in x, and those of its columns at y.
	cross := func(combine func(sum, x int, y operand.Mem)) {
		for i := range height {
			b.VBROADCASTSS(word(i), p.physical(spare+1+i))
		}
		for j := range width {
			if p.format != int16s { // which needs the spare register for each product
				p.fetch(at(right, j), p.physical(spare), j == width-1)
			}
			for i := range height {
				combine(sum(i, j), spare+1+i, at(right, j))
			}
		}
	}
	step := newLabel("step")
	mark(step)
	cross(func(sum, x int, y operand.Mem) {
		switch p.format {
		case float32s:
			b.VFMADD231PS(p.physical(spare), p.physical(x), p.physical(sum))
		case bfloat16s:
			vdpbf16ps(sum, x, spare)
		case int16s:
			b.VPMADDWD(y, p.physical(x), p.physical(spare))
			b.VPADDD(p.physical(spare), p.physical(sum), p.physical(sum))
		}
	})
	for _, r := range left {
		b.ADDQ(aStep, r)
	}
	b.ADDQ(bStep, right)
	b.PREFETCHT1(operand.Mem{Base: p.next})
	b.ADDQ(argument("nextStep"), p.next)
	b.DECQ(depth)
	b.JNZ(step)
	if p.format == int16s {
		cross(func(sum, x int, y operand.Mem) {
			b.VCVTDQ2PS(p.physical(sum), p.physical(sum))
			b.VMULPS(p.physical(x), p.physical(sum), p.physical(sum))
			b.VMULPS(y, p.physical(sum), p.physical(sum))
		})
	}

	cStride, initStride := inBytes("cStride"), inBytes("initStride")
	for i := range height {
		for j := range width {
			r := p.physical(sum(i, j))
			p.fetch(at(p.init, j), p.physical(spare), j == width-1)
			b.VADDPS(p.physical(spare), r, r)
			if p.wide() && j == width-1 {
				b.VMOVUPS(r, p.last, at(p.c, j))
			} else {
				b.VMOVUPS(r, at(p.c, j))
			}
		}
		b.ADDQ(cStride, p.c)
		b.ADDQ(initStride, p.init)
		b.ADDQ(aRow, p.a)
	}
}


func (p panelWriter) fetch(m operand.Mem, r reg.Register, last bool) {
	if p.wide() && last {
		b.VMOVUPS_Z(m, p.last, r)
	} else {
		b.VMOVUPS(m, r)
	}
}
