package kernel

import (
	"math"
	"unsafe"
)

// int16Format rounds each run of summed elements to integers, and stores their scale in the next word. The scale
// gives the run a length just under 2¹⁵, so by Cauchy–Schwarz no sum of products can overflow.
// quantizeEights is quantize for a positive multiple of 8 elements.
func int16Format(panel panelFunc, quantizeEights func(dst, src []float32, gain float32), dot func(x, y []float32) float32) *format {
	return &format{perWord: 2, scaleWords: 1, panel: panel, narrow: func(dst, src []float32) {
		scale, done := sqrt(dot(src, src)+1e-36)/32700, len(src)&^7
		if done > 0 {
			quantizeEights(dst, src[:done], 1/scale)
		}
		quantize(dst[done/2:], src[done:], 1/scale)
		dst[ceilDiv(len(src), 2)] = scale
	}}
}

func pairOf(word *float32) *[2]int16 { return (*[2]int16)(unsafe.Pointer(word)) }

// quantize rounds gain·src, two neighbours to a word.
func quantize(dst, src []float32, gain float32) {
	clear(dst[:ceilDiv(len(src), 2)])
	for i, x := range src {
		pairOf(&dst[i/2])[i%2] = int16(math.RoundToEven(float64(gain * x)))
	}
}

func panelInt16(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, _ []float32, _ int) {
	for i := range rows {
		for j := range cols {
			var sum int32
			for k := range depth {
				x, y := pairOf(&a[i*aRow+k*aStep]), pairOf(&b[k*bStep+j])
				sum += int32(x[0])*int32(y[0]) + int32(x[1])*int32(y[1])
			}
			c[i*cStride+j] = init[i*initStride+j] + float32(sum)*a[i*aRow+depth*aStep]*b[depth*bStep+j]
		}
	}
}
