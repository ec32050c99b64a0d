package main

import (
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// halves returns the masks of the two vectors that hold n ≤ 32 elements.
func (v *vectors) halves(n reg.Register) [2]reg.Register {
	low, high := v.laneMask(n), b.K()
	b.KSHIFTRD(operand.U8(16), low, high)
	return [2]reg.Register{low, high}
}

// narrow rounds a row to bfloat16, two neighbours to a word. It writes whole
// vectors of 16 words.
func (v *vectors) narrow() {
	v.routine("narrow", "func(dst, src []float32)", func() {
		dst, src, left := base("dst"), base("src"), length("src")
		convert := func() {
			vcvtne2ps2bf16(0, 1, 0)
			b.VMOVUPS(reg.Z0, operand.Mem{Base: dst})
		}
		loop, rest, done := newLabel("loop"), newLabel("rest"), newLabel("done")
		mark(loop)
		b.CMPQ(left, operand.U8(32))
		b.JL(rest)
		b.VMOVUPS(operand.Mem{Base: src}, reg.Z0)
		b.VMOVUPS(operand.Mem{Base: src, Disp: 64}, reg.Z1)
		convert()
		b.ADDQ(operand.U32(128), src)
		b.ADDQ(operand.U8(64), dst)
		b.SUBQ(operand.U8(32), left)
		b.JMP(loop)
		mark(rest)
		b.TESTQ(left, left)
		b.JZ(done)
		for j, mask := range v.halves(left) {
			b.VMOVUPS_Z(operand.Mem{Base: src, Disp: 64 * j}, mask, v.physical(j))
		}
		convert()
		mark(done)
	})
}

// quantize takes a positive multiple of 8 elements.
func (v *vectors) quantize() {
	v.routine("quantize", "func(dst, src []float32, gain float32)", func() {
		dst, src, left, gain := base("dst"), base("src"), length("src"), v.scalar("gain")
		loop, rounded, high := newLabel("loop"), v.register(), b.XMM()
		mark(loop)
		b.VCVTPS2DQ(v.mul(gain, operand.Mem{Base: src}), rounded)
		b.VEXTRACTI128(operand.U8(1), rounded, high)
		b.VPACKSSDW(high, rounded.AsX(), high)
		b.VMOVUPS(high, operand.Mem{Base: dst})
		b.ADDQ(operand.U8(32), src)
		b.ADDQ(operand.U8(16), dst)
		b.SUBQ(operand.U8(8), left)
		b.JG(loop)
	})
}

// interleave rounds a panel to bfloat16, two rows to a row of 32 words.
func (v *vectors) interleave() {
	v.routine("interleave", "func(dst, src []float32, stride, rows, cols int)", func() {
		dst, src, stride, rows := base("dst"), base("src"), inBytes("stride"), integer("rows")
		masks := v.halves(integer("cols"))
		b.VMOVUPS(table("alternate", func(lane int) uint32 { return uint32(lane | (lane+16)<<16) }), reg.Z2)
		pair := func(second func(j int)) {
			for j, mask := range masks {
				b.VMOVUPS_Z(operand.Mem{Base: src, Disp: 64 * j}, mask, reg.Z0)
				second(j)
				vcvtne2ps2bf16(0, 1, 0)
				b.VPERMW(reg.Z0, reg.Z2, reg.Z0)
				b.VMOVUPS(reg.Z0, operand.Mem{Base: dst, Disp: 64 * j})
			}
		}
		loop, rest, done := newLabel("loop"), newLabel("rest"), newLabel("done")
		mark(loop)
		b.CMPQ(rows, operand.U8(2))
		b.JL(rest)
		pair(func(j int) {
			b.VMOVUPS_Z(operand.Mem{Base: src, Index: stride, Scale: 1, Disp: 64 * j}, masks[j], reg.Z1)
		})
		b.LEAQ(operand.Mem{Base: src, Index: stride, Scale: 2}, src)
		b.ADDQ(operand.U32(128), dst)
		b.SUBQ(operand.U8(2), rows)
		b.JMP(loop)
		mark(rest)
		b.TESTQ(rows, rows)
		b.JZ(done)
		pair(func(int) { b.VXORPS(reg.Z1, reg.Z1, reg.Z1) })
		mark(done)
	})
}

// transposeBand transposes 8 rows by a positive number of 8-column blocks.
func (v *vectors) transposeBand() {
	v.routine("transposeBand", "func(dst, src []float32, dstStride, srcStride, blocks int)", func() {
		dst, src, blocks := base("dst"), base("src"), integer("blocks")
		dstStride, srcStride := inBytes("dstStride"), inBytes("srcStride")
		loop := newLabel("block")
		mark(loop)
		var rows, pairs, quads [8]op
		from := clone(src)
		for i := range rows {
			rows[i] = v.copy(operand.Mem{Base: from})
			b.ADDQ(srcStride, from)
		}
		for i := 0; i < 8; i += 2 {
			pairs[i], pairs[i+1] = v.apply(b.VUNPCKLPS, rows[i], rows[i+1]), v.apply(b.VUNPCKHPS, rows[i], rows[i+1])
		}
		for i := range quads {
			x := i/4*4 + i/2%2
			quads[i] = v.apply([]func(...op){b.VUNPCKLPD, b.VUNPCKHPD}[i%2], pairs[x], pairs[x+2])
		}
		for i := range quads {
			column := v.register()
			b.VPERM2F128([]operand.U8{0x20, 0x31}[i/4], quads[i%4+4], quads[i%4], column)
			b.VMOVUPS(column, operand.Mem{Base: dst})
			b.ADDQ(dstStride, dst)
		}
		b.ADDQ(operand.U8(32), src)
		b.DECQ(blocks)
		b.JNZ(loop)
	})
}
