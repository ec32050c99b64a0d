package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines in this file mirror those of portable.go, which documents them.

// exp splits x into n·ln 2 + r, and adds n to the exponent of a polynomial in r.
// It needs x ≤ 80, and gives 0 below -60 so that no product becomes subnormal.
func (v *vectors) exp(x op) op {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	shifted := v.fma(constant(math.Log2E), x, constant(rounder))
	r := v.fma(constant(-math.Ln2), v.sub(shifted, constant(rounder)), x)
	p := op(constant(0.008297655))
	for _, c := range []float32{0.04191538, 0.16667575, 0.49998895, 0.99999969, 1.0000001} {
		p = v.fma(p, r, constant(c))
	}
	n := v.register()
	b.VPSLLD(operand.U8(23), shifted, n)
	return v.above(x, constant(-60), v.apply(b.VPADDD, p, n))
}

// logistic returns top / (1 + exp(-slope·x)).
func (v *vectors) logistic(x op, slope, top float32) op {
	e := v.exp(v.apply(b.VMINPS, constant(60), v.mul(x, constant(-slope))))
	return v.div(constant(top), v.add(e, constant(1)))
}

func (v *vectors) sigmoid(x op) op      { return v.logistic(x, 1, 1) }
func (v *vectors) tanh(x op) op         { return v.sub(v.logistic(x, 2, 2), constant(1)) }
func (v *vectors) sigmoidSlope(y op) op { return v.mul(y, v.sub(constant(1), y)) }
func (v *vectors) tanhSlope(y op) op    { return v.sub(constant(1), v.mul(y, y)) }

func (v *vectors) arithmetic() {
	v.routine("scale", "func(y, x []float32, a float32)", func() {
		y, x, a := base("y"), base("x"), v.scalar("a")
		v.each(length("y"), func() { v.store(y, v.mul(v.load(x), a)) })
	})
	v.routine("add", "func(z, x, y []float32)", func() {
		z, x, y := base("z"), base("x"), base("y")
		v.each(length("z"), func() { v.store(z, v.add(v.load(x), v.load(y))) })
	})
	v.routine("dot", "func(x, y []float32) float32", func() {
		x, y := base("x"), base("y")
		v.result(v.sum(length("x"), func() op { return v.mul(v.load(x), v.load(y)) }))
	})
	v.routine("largest", "func(x []float32) float32", func() {
		v.result(v.largest(base("x"), length("x")))
	})
	v.routine("firstAbove", "func(x []float32, limit float32) int", v.firstAbove)
}

func (v *vectors) largest(x, n reg.Register) op {
	return v.reduce(n, b.VMAXPS, -math.MaxFloat32, func() op { return v.load(x) })
}

func (v *vectors) firstAbove() {
	const greater = operand.U8(0x1e)
	x, n, limit := base("x"), length("x"), v.scalar("limit")
	found, done := newLabel("found"), newLabel("done")
	hits := b.GP32()
	v.each(n, func() {
		values := v.inside(v.load(x), float32(math.Inf(-1)))
		if v.wide() {
			k := b.K()
			b.VCMPPS(greater, limit, values, k)
			b.KMOVW(k, hits)
		} else {
			b.VCMPPS(greater, limit, values, values)
			b.VMOVMSKPS(values, hits)
		}
		b.TESTL(hits, hits)
		b.JNZ(found)
	})
	b.JMP(done)
	mark(found)
	b.BSFL(hits, hits)
	b.LEAQ(operand.Mem{Base: v.index, Index: hits.As64(), Scale: 1}, n)
	mark(done)
	b.Store(n, b.ReturnIndex(0))
}

func (v *vectors) activations() {
	v.routine("tanh", "func(y, x []float32)", func() {
		y, x := base("y"), base("x")
		v.each(length("y"), func() { v.store(y, v.tanh(v.load(x))) })
	})
	v.routine("tanhGrad", "func(dx, dy, y []float32)", func() {
		dx, dy, y := base("dx"), base("dy"), base("y")
		v.each(length("dx"), func() { v.store(dx, v.mul(v.load(dy), v.tanhSlope(v.load(y)))) })
	})
	v.routine("gelu", "func(y, x []float32, c0, c1, c2, c3, c4 float32)", func() {
		y, x, c := base("y"), base("x"), v.coefficients()
		v.each(length("y"), func() {
			in := v.load(x)
			v.store(y, v.mul(in, v.sigmoid(v.mul(in, v.even(in, c)))))
		})
	})
	v.routine("geluGrad", "func(d, x []float32, c0, c1, c2, c3, c4 float32)", func() {
		d, x, c := base("d"), base("x"), v.coefficients()
		var slopes []op
		for k, coefficient := range c {
			slopes = append(slopes, v.mul(coefficient, constant(float32(2*k+1))))
		}
		v.each(length("d"), func() {
			in := v.load(x)
			share := v.sigmoid(v.mul(in, v.even(in, c)))
			v.store(d, v.mul(v.fma(v.mul(in, v.even(in, slopes)), v.sigmoidSlope(share), share), v.load(d)))
		})
	})
	v.routine("wherePositive", "func(y, x, test []float32)", func() {
		y, x, test := base("y"), base("x"), base("test")
		v.each(length("y"), func() { v.store(y, v.above(v.load(test), constant(0), v.load(x))) })
	})
	v.routine("expSum", "func(x []float32, shift float32) float32", func() {
		x, shift := base("x"), v.scalar("shift")
		v.result(v.sum(length("x"), func() op { return v.store(x, v.exp(v.sub(v.load(x), shift))) }))
	})
	v.routine("softmax", "func(x []float32, gain float32)", func() {
		x, n, gain := base("x"), length("x"), v.scalar("gain")
		top := v.largest(x, n)
		total := v.sum(n, func() op { return v.store(x, v.exp(v.mul(v.sub(v.load(x), top), gain))) })
		share := v.div(constant(1), total)
		v.each(n, func() { v.store(x, v.mul(v.load(x), share)) })
	})
	v.routine("softmaxGrad", "func(d, p []float32, gain float32)", func() {
		d, p, n, gain := base("d"), base("p"), length("d"), v.scalar("gain")
		mean := v.sum(n, func() op { return v.mul(v.load(d), v.load(p)) })
		v.each(n, func() { v.store(d, v.mul(v.sub(v.load(d), mean), v.mul(v.load(p), gain))) })
	})
	v.routine("dropout", "func(y, x []float32, counter uint32, limit, gain float32)", v.dropout)
}

func (v *vectors) coefficients() []op {
	return []op{v.scalar("c0"), v.scalar("c1"), v.scalar("c2"), v.scalar("c3"), v.scalar("c4")}
}

func (v *vectors) even(x op, c []op) op {
	square, p := v.apply(b.VMINPS, v.mul(x, x), constant(36)), c[len(c)-1]
	for k := len(c) - 2; k >= 0; k-- {
		p = v.fma(p, square, c[k])
	}
	return p
}

func (v *vectors) dropout() {
	y, x, limit, gain := base("y"), base("x"), v.scalar("limit"), v.scalar("gain")
	counter := v.apply(b.VPADDD, v.scalar("counter"), laneNumbers())
	shift := func(x op, by operand.U8) op {
		r := v.register()
		b.VPSRLD(by, x, r)
		return r
	}
	v.each(length("y"), func() {
		h := counter
		for _, factor := range []uint32{0x85ebca6b, 0xc2b2ae35} {
			h = v.apply(b.VPMULLD, v.apply(b.VXORPS, h, shift(h, 15)), bits(factor))
		}
		h = shift(h, 8)
		b.VCVTDQ2PS(h, h)
		v.store(y, v.above(h, limit, v.mul(v.load(x), gain)))
		b.VPADDD(bits(uint32(v.lanes)), counter, counter)
	})
}

// gates returns pointers to the four parts, of n elements each, of an LSTM's gates.
func gates(n reg.Register) (i, f, g, o reg.Register) {
	i = base("gates")
	f = offset(i, n, 4)
	return i, f, offset(i, n, 8), offset(f, n, 8)
}

func (v *vectors) layers() {
	v.routine("cell", "func(h, c, gates, before []float32)", func() {
		h, c, before, n := base("h"), base("c"), base("before"), length("h")
		i, f, g, o := gates(n)
		v.each(n, func() {
			fresh := v.mul(v.store(i, v.sigmoid(v.load(i))), v.store(g, v.tanh(v.load(g))))
			v.store(c, v.fma(v.store(f, v.sigmoid(v.load(f))), v.load(before), fresh))
		})
		// A second loop keeps each chain of dependent instructions short.
		v.each(n, func() { v.store(h, v.mul(v.store(o, v.sigmoid(v.load(o))), v.tanh(v.load(c)))) })
	})
	v.routine("cellGrad", "func(gates, dc, dh, c, before []float32)", func() {
		dc, dh, c, before, n := base("dc"), base("dh"), base("c"), base("before"), length("dh")
		i, f, g, o := gates(n)
		v.each(n, func() {
			squashed, out, upstream := v.tanh(v.load(c)), v.load(o), v.load(dh)
			v.store(o, v.mul(v.mul(upstream, squashed), v.sigmoidSlope(out)))
			d := v.fma(v.mul(upstream, out), v.tanhSlope(squashed), v.load(dc))
			in, forget, fresh := v.load(i), v.load(f), v.load(g)
			v.store(i, v.mul(v.mul(d, fresh), v.sigmoidSlope(in)))
			v.store(g, v.mul(v.mul(d, in), v.tanhSlope(fresh)))
			v.store(f, v.mul(v.mul(d, v.load(before)), v.sigmoidSlope(forget)))
			v.store(dc, v.mul(d, forget))
		})
	})
	v.routine("norm", "func(y, x, gain, bias []float32, share, epsilon float32)", func() {
		y, x, gain, bias, n := base("y"), base("x"), base("gain"), base("bias"), length("y")
		standard, _ := v.standardize(x, n, v.scalar("share"))
		v.each(n, func() { v.store(y, v.fma(standard(), v.load(gain), v.load(bias))) })
	})
	v.routine("normGrad", "func(d, dGain, dBias, x, gain []float32, share, epsilon float32)", func() {
		d, dGain, dBias, x, gain := base("d"), base("dGain"), base("dBias"), base("x"), base("gain")
		n, share := length("d"), v.scalar("share")
		standard, scale := v.standardize(x, n, share)
		mean := v.mul(share, v.sum(n, func() op {
			dy := v.load(d)
			v.store(dGain, v.fma(standard(), dy, v.load(dGain)))
			v.store(dBias, v.add(dy, v.load(dBias)))
			return v.store(d, v.mul(dy, v.load(gain)))
		}))
		along := v.mul(share, v.sum(n, func() op { return v.mul(v.load(d), standard()) }))
		v.each(n, func() { v.store(d, v.mul(v.sub(v.load(d), v.fma(standard(), along, mean)), scale)) })
	})
	v.routine("adam", "func(w, g, m, s []float32, clip, beta1, beta2, rate, epsilon float32)", func() {
		w, g, m, s := base("w"), base("g"), base("m"), base("s")
		clip, beta1, beta2 := v.scalar("clip"), v.scalar("beta1"), v.scalar("beta2")
		rate, epsilon, zero := v.scalar("rate"), v.scalar("epsilon"), v.copy(constant(0))
		v.each(length("w"), func() {
			grad := v.mul(v.load(g), clip)
			square := v.fma(grad, grad, constant(1e-30))
			first := v.fma(v.sub(v.load(m), grad), beta1, grad)
			first = v.store(m, v.above(v.apply(b.VANDPS, first, bits(math.MaxInt32)), constant(1e-20), first))
			second := v.store(s, v.fma(v.sub(v.load(s), square), beta2, square))
			v.store(w, v.sub(v.load(w), v.div(v.mul(first, rate), v.add(v.sqrt(second), epsilon))))
			v.store(g, zero)
		})
	})
}

// standardize returns an emitter of (x - mean)·scale, and scale = 1/√variance.
func (v *vectors) standardize(x, n reg.Register, share op) (standard func() op, scale op) {
	mean := v.mul(v.sum(n, func() op { return v.load(x) }), share)
	squares := v.sum(n, func() op {
		d := v.sub(v.load(x), mean)
		return v.mul(d, d)
	})
	scale = v.div(constant(1), v.sqrt(v.fma(squares, share, v.scalar("epsilon"))))
	return func() op { return v.mul(v.sub(v.load(x), mean), scale) }, scale
}
