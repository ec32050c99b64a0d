package kernel

//go:noescape
func panelNEON(c, init, a, b []float32, cStride, initStride, aRow, aStep, bStep, rows, cols, depth int, next []float32, nextStep int)

// supported lists what this processor can run, best last. Every arm64 has NEON.
func supported() []routines {
	neon := portable
	neon.name, neon.single = "neon", float32Format(byEights(panelNEON, panel))
	return []routines{portable, neon}
}
