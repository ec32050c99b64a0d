package formal

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// checkMemory refuses a training that cannot fit. Its predictor may be 0 wide.
func (s Shape) checkMemory(env *experiments.Env, batch, predictorWidth int) error {
	instances, err := s.Training(env)
	if err != nil {
		return err
	}
	tokens := train.Mean(instances, func(in corpus.Instance) int { return 2 * len(in.Reference) })
	width, layers, predictor := float64(s.Width), float64(s.Layers), float64(predictorWidth)
	return train.Footprint{
		Weights:     10*layers*width*width + 6*predictor*predictor,
		Activations: float64(batch) * tokens * (14*(layers+1)*width + 12*float64(s.Embedding) + 7*predictor),
	}.Check(env.Device)
}
