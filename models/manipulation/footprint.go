package manipulation

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

// maxWeights is far past the paper's networks, and would take 24 GB to train.
const maxWeights = 1e9

// weights leaves out those of the vocabulary.
func (n Network) weights() float64 {
	if n.Blocks > 0 {
		return 40 * float64(n.Width) * float64(n.Width) * float64(n.Blocks)
	}
	return 48 * float64(n.Width) * float64(n.Width)
}

func (n Network) checkWeights() error {
	if n.weights() <= maxWeights {
		return nil
	}
	return fmt.Errorf("width %d with %d blocks makes %.1f billion weights, over the limit of %v billion", n.Width, n.Blocks, n.weights()/1e9, maxWeights/1e9)
}

func (r Recipe) footprint(instances []corpus.Instance) train.Footprint {
	return r.footprintOf(train.Mean(instances, func(in corpus.Instance) int { return len(in.Record) + len(in.Reference) + len(in.Sentence) }))
}

// footprintOf takes the mean number of tokens and tuples in an instance.
func (r Recipe) footprintOf(tokens float64) train.Footprint {
	perToken := 50 * float64(r.Width)
	if r.Blocks > 0 {
		perToken = float64(r.Blocks) * (32*float64(r.Width) + 2*float64(r.Heads)*tokens)
	}
	if r.IgnoreReference {
		perToken /= 2
	}
	return train.Footprint{Weights: r.weights(), Activations: float64(r.Batch) * tokens * perToken}
}

// GPUFootprint implements experiments.GPUFootprinter. It errs high, so that runs which share a GPU fit in it.
func (r Recipe) GPUFootprint(size experiments.Size) int64 {
	words, width := float64(size.Words), float64(r.Width)
	f := r.footprintOf(2*size.SentenceLength + size.RecordLength)
	f.Weights += 3 * words * width
	f.Activations *= 5 // for the longest batch, and the further passes of style transfer
	// A hypothesis has its logits, its layers' states, and in a Transformer the keys and values of its past.
	r.SizeFor(size)
	f.Activations += searchRows * cuda.Breadth * (2*words + 50*width + 4*width*float64(r.Blocks*r.MaxLength))
	const libraries = 128 << 20
	return int64(f.Bytes()) + libraries
}
