package models

import (
	"math"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

// Passes counts the sentences that an objective handles for one instance.
type Passes struct {
	Encoded  float64 // references
	Decoded  float64 // examples
	Scored   float64 // examples with a weight
	Searched float64 // greedy outputs
}

// weights counts the weights that one token meets in each part of the network.
func (n Network) weights(size experiments.Size) (encoder, decoder, generator float64) {
	square := float64(n.Width * n.Width)
	encoder, decoder = 20*square, 13*square
	if n.Blocks > 0 {
		encoder, decoder = 14*square*float64(n.Blocks), 14*square*float64(n.Blocks)
	}
	return encoder, decoder, float64(n.Width * size.Words)
}

// forward returns the operations of one instance's forward pass.
func (n Network) forward(size experiments.Size, p Passes) float64 {
	encoder, decoder, generator := n.weights(size)
	if n.IgnoreReference {
		p.Encoded = 0
	}
	return 2 * ((size.SentenceLength+1)*(p.Encoded*encoder+p.Decoded*decoder+p.Scored*generator) + size.RecordLength*p.Decoded*encoder)
}

func (n Network) search(size experiments.Size, beam int) float64 {
	return n.forward(size, Passes{Encoded: 1, Decoded: float64(beam), Scored: float64(beam)})
}

func (n Network) update(size experiments.Size, p Passes) float64 {
	return 3*n.forward(size, p) + p.Searched*n.search(size, 1)
}

// timeFor adds to the products the work between them, which counts for more in a
// narrow network. The constants were fitted to the reproduce and sample specs.
func (n Network) timeFor(flop float64, precision experiments.Precision) time.Duration {
	width := float64(n.Width)
	between := 0.55 + 30/width + math.Pow(88/max(width, 48), 3)
	return nn.TimeFor(flop, precision == experiments.BFloat16) + nn.TimeFor(flop*between, true)
}

// Estimate implements experiments.Estimator.
func (r Recipe) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	updates := r.Updates - r.Pretrain
	searches := size.Test + size.Dev*((updates+r.CheckEvery-1)/r.CheckEvery)
	return r.timeFor(float64(updates*r.Batch)*r.update(size, r.Passes)+float64(searches)*r.search(size, r.Beam), precision)
}

// Footprint implements experiments.Footprinter.
func (r Recipe) Footprint(size experiments.Size) int64 {
	const (
		perWeight     = 24 // with its gradient, two moments, and packed both ways
		perActivation = 12 // for each of the weights that a token meets, over the width
		rest          = 60 << 20
	)
	encoder, decoder, generator := r.weights(size)
	activations := float64(r.Batch) * r.forward(size, Passes{Encoded: r.Passes.Encoded, Decoded: r.Passes.Decoded}) / 2 / float64(r.Width)
	return int64(perWeight*(2*encoder+decoder+2*generator)+perActivation*activations) + rest
}

// onePass is the work of Eq. 2 or Eq. 3 alone.
var onePass = Passes{Encoded: 1, Decoded: 1, Scored: 1}

func (p pretraining) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return p.timeFor(float64(p.Updates*p.Batch)*p.update(size, onePass), precision)
}

func (p pretraining) Footprint(size experiments.Size) int64 {
	return p.recipe().Footprint(size)
}
