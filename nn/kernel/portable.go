package kernel

import (
	"math"
	"slices"
)

// routines is one implementation of the innermost loops. The functions in this
// file are the portable one, and define what the assembly must compute.
type routines struct {
	name string
	// single multiplies in float32, half in bfloat16 and short in 16-bit integers. The last two may be nil.
	single, half, short *format

	transposeBand func(dst, src []float32, dstStride, srcStride, blocks int)

	scale         func(y, x []float32, a float32)
	add           func(z, x, y []float32)
	dot           func(x, y []float32) float32
	largest       func(x []float32) float32
	firstAbove    func(x []float32, limit float32) int
	tanh          func(y, x []float32)
	tanhGrad      func(dx, dy, y []float32)
	gelu          func(y, x []float32, c0, c1, c2, c3, c4 float32)
	geluGrad      func(d, x []float32, c0, c1, c2, c3, c4 float32)
	wherePositive func(y, x, test []float32)
	expSum        func(x []float32, shift float32) float32
	softmax       func(x []float32, gain float32)
	softmaxGrad   func(d, p []float32, gain float32)
	dropout       func(y, x []float32, counter uint32, limit, gain float32)
	cell          func(h, c, gates, before []float32)
	cellGrad      func(gates, dc, dh, c, before []float32)
	norm          func(y, x, gain, bias []float32, share, epsilon float32)
	normGrad      func(d, dGain, dBias, x, gain []float32, share, epsilon float32)
	adam          func(w, g, m, s []float32, clip, beta1, beta2, rate, epsilon float32)
}

var portable = routines{
	"portable", float32Format(panel), nil, nil, transposeBand,
	scale, add, dot, largest, firstAbove, tanh, tanhGrad, gelu, geluGrad, wherePositive, expSum,
	softmax, softmaxGrad, dropout, cell, cellGrad, norm, normGrad, adam,
}

// A panelFunc sets c = init + a·b, for at most 32 columns and a depth of at least
// one. Element (i, k) of a is a[i*aRow+k*aStep], so a may be transposed.
// Meanwhile it may prefetch from next on, nextStep bytes further at each step of the
// sum of each tile of rows. That has no effect on the result.
type panelFunc func(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, next []float32, nextStep int)

func panel(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, _ []float32, _ int) {
	for i := range rows {
		out, left := c[i*cStride:][:cols], a[i*aRow:]
		copy(out, init[i*initStride:])
		j := 0
		for ; j+8 <= cols; j += 8 { // eight sums fit the registers of any processor
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k := range depth {
				x, r := left[k*aStep], (*[8]float32)(b[k*bStep+j:])
				s0, s1, s2, s3 = s0+x*r[0], s1+x*r[1], s2+x*r[2], s3+x*r[3]
				s4, s5, s6, s7 = s4+x*r[4], s5+x*r[5], s6+x*r[6], s7+x*r[7]
			}
			add(out[j:j+8], out[j:], []float32{s0, s1, s2, s3, s4, s5, s6, s7})
		}
		for ; j < cols; j++ {
			var s float32
			for k := range depth {
				s += left[k*aStep] * b[k*bStep+j]
			}
			out[j] += s
		}
	}
}

// byEights completes a panelFunc that takes only multiples of 8 columns.
func byEights(fast, rest panelFunc) panelFunc {
	return func(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, next []float32, nextStep int) {
		j := cols &^ 7
		fast(c, init, a, b, cStride, initStride, aRow, aStep, bStep, rows, j, depth, next, nextStep)
		if j < cols {
			rest(c[j:], init[j:], a, b[j:], cStride, initStride, aRow, aStep, bStep, rows, cols-j, depth, nil, 0)
		}
	}
}

// transposeBand transposes 8 rows of 8·blocks columns.
func transposeBand(dst, src []float32, dstStride, srcStride, blocks int) {
	transposeAny(dst, src, dstStride, srcStride, 8, 8*blocks)
}

func transposeAny(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for j := range cols {
		out := dst[j*dstStride:][:rows]
		for i := range out {
			out[i] = src[i*srcStride+j]
		}
	}
}

func scale(y, x []float32, a float32) {
	for i := range y {
		y[i] = a * x[i]
	}
}

func add(z, x, y []float32) {
	for i := range z {
		z[i] = x[i] + y[i]
	}
}

func dot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func largest(x []float32) float32 { return slices.Max(x) }

// firstAbove returns len(x) if no element is above limit.
func firstAbove(x []float32, limit float32) int {
	for i, v := range x {
		if v > limit {
			return i
		}
	}
	return len(x)
}

// exp is 0 for very negative x, because subnormal numbers are slow on many processors.
func exp(x float32) float32 {
	if x <= -60 {
		return 0
	}
	return float32(math.Exp(float64(x)))
}

func sqrt(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func sigmoid(x float32) float32 { return 1 / (1 + exp(min(-x, 60))) }
func squash(x float32) float32  { return 2*sigmoid(2*x) - 1 }

func tanh(y, x []float32) {
	for i := range y {
		y[i] = squash(x[i])
	}
}

func tanhGrad(dx, dy, y []float32) {
	for i := range dx {
		dx[i] = dy[i] * (1 - y[i]*y[i])
	}
}

// even is a polynomial in x². It is level past 6, where a sigmoid of it has long been.
func even(x, c0, c1, c2, c3, c4 float32) float32 {
	s := min(x*x, 36)
	return c0 + s*(c1+s*(c2+s*(c3+s*c4)))
}

func gelu(y, x []float32, c0, c1, c2, c3, c4 float32) {
	for i := range y {
		y[i] = x[i] * sigmoid(x[i]*even(x[i], c0, c1, c2, c3, c4))
	}
}

func geluGrad(d, x []float32, c0, c1, c2, c3, c4 float32) {
	for i := range d {
		share := sigmoid(x[i] * even(x[i], c0, c1, c2, c3, c4))
		d[i] *= share + x[i]*even(x[i], c0, 3*c1, 5*c2, 7*c3, 9*c4)*share*(1-share)
	}
}

func wherePositive(y, x, test []float32) {
	for i := range y {
		if test[i] <= 0 {
			y[i] = 0
		} else {
			y[i] = x[i]
		}
	}
}

func expSum(x []float32, shift float32) (sum float32) {
	for i := range x {
		x[i] = exp(x[i] - shift)
		sum += x[i]
	}
	return sum
}

// softmax replaces x with the softmax of gain·x.
func softmax(x []float32, gain float32) {
	scale(x, x, gain)
	scale(x, x, 1/expSum(x, largest(x)))
}

// softmaxGrad turns d from the gradient of p = softmax(gain·x) into that of x.
func softmaxGrad(d, p []float32, gain float32) {
	mean := dot(d, p)
	for i := range d {
		d[i] = (d[i] - mean) * p[i] * gain
	}
}

// dropout keeps the elements whose counters hash, in 24 bits, to above limit.
// The backward pass can then draw the same mask without storing it.
func dropout(y, x []float32, counter uint32, limit, gain float32) {
	for i := range y {
		h := counter + uint32(i)
		h = (h ^ h>>15) * 0x85ebca6b
		h = (h ^ h>>15) * 0xc2b2ae35
		if float32(h>>8) > limit {
			y[i] = x[i] * gain
		} else {
			y[i] = 0
		}
	}
}

// cell is one LSTM step from the cell state before. It replaces the input, forget,
// candidate and output gates, in that order, with their activations.
func cell(h, c, gates, before []float32) {
	n := len(h)
	i, f, g, o := gates, gates[n:], gates[2*n:], gates[3*n:]
	for j := range h {
		i[j], f[j], g[j], o[j] = sigmoid(i[j]), sigmoid(f[j]), squash(g[j]), sigmoid(o[j])
		c[j] = f[j]*before[j] + i[j]*g[j]
		h[j] = o[j] * squash(c[j])
	}
}

// cellGrad replaces the activations with the gates' gradients, and dc with the
// gradient of the cell state before.
func cellGrad(gates, dc, dh, c, before []float32) {
	n := len(dh)
	i, f, g, o := gates, gates[n:], gates[2*n:], gates[3*n:]
	for j := range dh {
		squashed := squash(c[j])
		d := dc[j] + dh[j]*o[j]*(1-squashed*squashed)
		dc[j] = d * f[j]
		i[j], g[j] = d*g[j]*i[j]*(1-i[j]), d*i[j]*(1-g[j]*g[j])
		f[j] = d * before[j] * f[j] * (1 - f[j])
		o[j] = dh[j] * squashed * o[j] * (1 - o[j])
	}
}

// moments returns the mean of x and 1/√variance; share is 1/len(x).
func moments(x []float32, share, epsilon float32) (mean, scale float32) {
	var sum, squares float32
	for _, v := range x {
		sum += v
	}
	mean = sum * share
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	return mean, 1 / sqrt(squares*share+epsilon)
}

// norm is layer normalisation.
func norm(y, x, gain, bias []float32, share, epsilon float32) {
	mean, scale := moments(x, share, epsilon)
	for i := range y {
		y[i] = (x[i]-mean)*scale*gain[i] + bias[i]
	}
}

// normGrad turns d from the gradient of norm's y into that of x, and adds to
// dGain and dBias.
func normGrad(d, dGain, dBias, x, gain []float32, share, epsilon float32) {
	mean, scale := moments(x, share, epsilon)
	var sum, along float32
	for i := range d {
		standard := (x[i] - mean) * scale
		dGain[i] += d[i] * standard
		dBias[i] += d[i]
		d[i] *= gain[i]
		sum += d[i]
		along += d[i] * standard
	}
	for i := range d {
		d[i] = (d[i] - share*(sum+along*(x[i]-mean)*scale)) * scale
	}
}

// adam updates w from clip·g and the moments m and s, and clears g. The moments of
// rare words decay for long, so both are kept from becoming subnormal.
func adam(w, g, m, s []float32, clip, beta1, beta2, rate, epsilon float32) {
	for i := range w {
		grad := g[i] * clip
		square := grad*grad + 1e-30
		if m[i] = (m[i]-grad)*beta1 + grad; -1e-20 <= m[i] && m[i] <= 1e-20 {
			m[i] = 0
		}
		s[i] = (s[i]-square)*beta2 + square
		w[i] -= rate * m[i] / (sqrt(s[i]) + epsilon)
		g[i] = 0
	}
}
