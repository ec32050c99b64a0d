package nn

import (
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// TimeFor returns how long one core takes for flop operations of matrix products, in
// bfloat16 if that is asked for and the processor has it.
func TimeFor(flop float64, bfloat16 bool) time.Duration {
	pace := float32Pace
	if bfloat16 && kernel.HasBFloat16() {
		pace = bfloat16Pace
	}
	return time.Duration(flop * pace())
}

var (
	float32Pace  = sync.OnceValue(func() float64 { return measurePace(false) })
	bfloat16Pace = sync.OnceValue(func() float64 { return measurePace(true) })
)

// measurePace returns the nanoseconds for one operation, from the best of a few
// milliseconds of tries.
func measurePace(bfloat16 bool) float64 {
	const n = 128
	e, _ := kernel.NewEngine(bfloat16) // TimeFor has checked the processor
	x, y := kernel.NewMat(n, n), kernel.NewMat(n, n)
	var w kernel.Packed
	e.Pack(&w, x)
	best := time.Hour
	for try, begun := 0, time.Now(); try < 10 || time.Since(begun) < 10*time.Millisecond; try++ {
		start := time.Now()
		e.Mul(y, x, &w, Mat{})
		best = min(best, time.Since(start))
	}
	return float64(best) / (2 * n * n * n)
}
