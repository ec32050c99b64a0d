package manipulation

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/train"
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
	tokens := train.Mean(instances, func(in corpus.Instance) int { return len(in.Record) + len(in.Reference) + len(in.Sentence) })
	perToken := 50 * float64(r.Width)
	if r.Blocks > 0 {
		perToken = float64(r.Blocks) * (32*float64(r.Width) + 2*float64(r.Heads)*tokens)
	}
	if r.IgnoreReference {
		perToken /= 2
	}
	return train.Footprint{Weights: r.weights(), Activations: float64(r.Batch) * tokens * perToken}
}
