package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type op = operand.Op

// vectors emits expressions over the vector registers of one instruction set.
type vectors struct {
	suffix string
	lanes  int

	index reg.Register // the element that the current loop is at
	tail  reg.Register // its lane mask in the last, partial round; else nil
}

func (v *vectors) wide() bool { return v.lanes == 16 }

func (v *vectors) register() reg.VecVirtual {
	if v.wide() {
		return b.ZMM()
	}
	return b.YMM()
}

// routine emits a function whose Go twin is name.
func (v *vectors) routine(name, signature string, body func()) {
	b.TEXT(name+v.suffix, attr.NOSPLIT, signature)
	b.Pragma("noescape")
	body()
	b.VZEROUPPER()
	b.RET()
}

var labels int

func newLabel(name string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint(name, labels))
}

func mark(l operand.LabelRef) { b.Label(string(l)) }

func base(param string) reg.Register    { return b.Load(b.Param(param).Base(), b.GP64()) }
func length(param string) reg.Register  { return b.Load(b.Param(param).Len(), b.GP64()) }
func integer(param string) reg.Register { return b.Load(b.Param(param), b.GP64()) }

// argument returns a parameter's place on the stack.
func argument(param string) operand.Mem { return address(b.Param(param)) }

func address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// inBytes loads a count of 32-bit words as a count of bytes.
func inBytes(param string) reg.Register {
	r := integer(param)
	b.SHLQ(operand.U8(2), r)
	return r
}

// offset returns p + scale*n in a new register.
func offset(p, n reg.Register, scale uint8) reg.Register {
	r := b.GP64()
	b.LEAQ(operand.Mem{Base: p, Index: n, Scale: scale}, r)
	return r
}

func clone(p reg.Register) reg.Register {
	r := b.GP64()
	b.MOVQ(p, r)
	return r
}

var tables = map[string]operand.Mem{}

// table returns read-only data of 16 words.
func table(name string, word func(lane int) uint32) operand.Mem {
	if m, ok := tables[name]; ok {
		return m
	}
	m := b.GLOBL(name, attr.RODATA|attr.NOPTR)
	for lane := 0; lane < 16; lane += 2 {
		b.DATA(4*lane, operand.U64(uint64(word(lane+1))<<32|uint64(word(lane))))
	}
	tables[name] = m
	return m
}

func bits(x uint32) operand.Mem {
	return table(fmt.Sprintf("all%08x", x), func(int) uint32 { return x })
}

func constant(x float32) operand.Mem { return bits(math.Float32bits(x)) }

// laneMask selects the first n lanes, for n up to twice the vector's length.
func (v *vectors) laneMask(n reg.Register) reg.Register {
	if v.wide() {
		ones, k := b.GP64(), b.K()
		b.MOVQ(operand.I32(-1), ones)
		b.BZHIQ(n, ones, ones)
		b.KMOVD(ones.As32(), k)
		return k
	}
	m := b.YMM()
	b.VMOVQ(n, m.AsX())
	b.VPBROADCASTD(m.AsX(), m)
	b.VPCMPGTD(laneNumbers(), m, m)
	return m
}

func laneNumbers() operand.Mem {
	return table("laneNumbers", func(lane int) uint32 { return uint32(lane) })
}

// each emits body for the whole vectors among n elements, then again under a
// mask for the rest.
func (v *vectors) each(n reg.Register, body func()) {
	loop, rest, done := newLabel("loop"), newLabel("rest"), newLabel("done")
	v.index = b.GP64()
	b.XORQ(v.index, v.index)
	left := clone(n)
	b.SUBQ(operand.U8(v.lanes), left)
	b.JL(rest)
	mark(loop)
	body()
	b.ADDQ(operand.U8(v.lanes), v.index)
	b.SUBQ(operand.U8(v.lanes), left)
	b.JGE(loop)
	mark(rest)
	b.ADDQ(operand.U8(v.lanes), left)
	b.JZ(done)
	v.tail = v.laneMask(left)
	body()
	v.tail = nil
	mark(done)
}

func (v *vectors) load(p reg.Register) op {
	r, m := v.register(), operand.Mem{Base: p, Index: v.index, Scale: 4}
	switch {
	case v.tail == nil:
		b.VMOVUPS(m, r)
	case v.wide():
		b.VMOVUPS_Z(m, v.tail, r)
	default:
		b.VMASKMOVPS(m, v.tail, r)
	}
	return r
}

// store writes x and returns it.
func (v *vectors) store(p reg.Register, x op) op {
	m := operand.Mem{Base: p, Index: v.index, Scale: 4}
	switch {
	case v.tail == nil:
		b.VMOVUPS(x, m)
	case v.wide():
		b.VMOVUPS(x, v.tail, m)
	default:
		b.VMASKMOVPS(x, v.tail, m)
	}
	return x
}

// inside replaces the lanes of x that lie past the end with fill.
func (v *vectors) inside(x op, fill float32) op {
	if v.tail == nil {
		return x
	}
	r := v.copy(constant(fill))
	if v.wide() {
		b.VMOVAPS(x, v.tail, r)
	} else {
		b.VBLENDVPS(v.tail, x, r, r)
	}
	return r
}

func (v *vectors) copy(x op) reg.VecVirtual {
	r := v.register()
	b.VMOVUPS(x, r)
	return r
}

// scalar spreads a 32-bit parameter over all lanes.
func (v *vectors) scalar(param string) op {
	r := v.register()
	b.VBROADCASTSS(argument(param), r)
	return r
}

// apply emits a two-operand instruction; only y may be in memory.
func (v *vectors) apply(instruction func(...op), x, y op) op {
	if operand.IsMem(x) {
		x = v.copy(x)
	}
	r := v.register()
	instruction(y, x, r)
	return r
}

func (v *vectors) add(x, y op) op { return v.apply(b.VADDPS, x, y) }
func (v *vectors) sub(x, y op) op { return v.apply(b.VSUBPS, x, y) }
func (v *vectors) mul(x, y op) op { return v.apply(b.VMULPS, x, y) }
func (v *vectors) div(x, y op) op { return v.apply(b.VDIVPS, x, y) }

func (v *vectors) sqrt(x op) op {
	r := v.register()
	b.VSQRTPS(x, r)
	return r
}

// fma returns x*y + z; y is in a register.
func (v *vectors) fma(x, y, z op) op {
	r := v.copy(x)
	b.VFMADD213PS(z, y, r)
	return r
}

// above returns x in the lanes where test > limit or test is NaN, and 0 elsewhere.
func (v *vectors) above(test, limit, x op) op {
	const notLessOrEqual = operand.U8(0x16)
	r := v.register()
	if v.wide() {
		k := b.K()
		b.VCMPPS(notLessOrEqual, limit, test, k)
		b.VMOVAPS_Z(x, k, r)
	} else {
		b.VCMPPS(notLessOrEqual, limit, test, r)
		b.VANDPS(x, r, r)
	}
	return r
}

// reduce combines term over n elements, and leaves the result in every lane.
func (v *vectors) reduce(n reg.Register, combine func(...op), identity float32, term func() op) reg.VecVirtual {
	total := v.copy(constant(identity))
	v.each(n, func() { combine(v.inside(term(), identity), total, total) })
	other := v.register()
	if v.wide() {
		b.VSHUFF32X4(operand.U8(0x4e), total, total, other)
		combine(other, total, total)
		b.VSHUFF32X4(operand.U8(0xb1), total, total, other)
	} else {
		b.VPERM2F128(operand.U8(1), total, total, other)
	}
	combine(other, total, total)
	for _, order := range []operand.U8{0x4e, 0xb1} {
		b.VPERMILPS(order, total, other)
		combine(other, total, total)
	}
	return total
}

func (v *vectors) sum(n reg.Register, term func() op) reg.VecVirtual {
	return v.reduce(n, b.VADDPS, 0, term)
}

// result returns the first lane of x from the routine.
func (v *vectors) result(x op) {
	b.VMOVSS(x.(reg.VecVirtual).AsX(), address(b.ReturnIndex(0)))
}
