package train

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/memory"
)

// A Footprint roughly counts the numbers that training holds. It errs low, so that
// nothing is refused which would fit.
type Footprint struct {
	Weights     float64
	Activations float64 // of one batch, with their gradients
}

// Bytes counts each weight with its gradient, Adam's two moments and two packed copies.
func (f Footprint) Bytes() float64 { return 4 * (6*f.Weights + f.Activations) }

// Check refuses what cannot fit, since Go cannot recover from running out of memory.
func (f Footprint) Check(device experiments.Device) error {
	if device == experiments.CUDA {
		return nil // A GPU that runs out says so itself.
	}
	limit, err := memory.Limit()
	if err != nil || f.Bytes() <= float64(limit) {
		return err
	}
	return fmt.Errorf("training this network takes about %.1f GiB, over the limit of %.1f GiB of memory here; lower its width, depth or batch",
		f.Bytes()/(1<<30), float64(limit)/(1<<30))
}

// Mean returns the mean of some length of each instance.
func Mean(instances []corpus.Instance, length func(corpus.Instance) int) float64 {
	sum := 0
	for _, in := range instances {
		sum += length(in)
	}
	return float64(sum) / float64(max(len(instances), 1))
}
