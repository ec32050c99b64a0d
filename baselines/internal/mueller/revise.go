package mueller

import (
	"context"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A reviser climbs F from the mean of a sentence's posterior, inside the ellipsoid
// ‖(z − μ)/σ‖ ≤ radius, and decodes where it ends.
type reviser struct {
	*writer
	encoding, climbing *nn.Graph
	read               sentences
	mean, logVariance  *nn.Node
	code               given
}

func (n *network) newReviser() *reviser {
	r := &reviser{writer: n.newWriter(), encoding: nn.NewGraph(n.engine), climbing: nn.NewGraph(n.engine)}
	summary := n.summarise(r.encoding, &r.read)
	r.mean, r.logVariance = n.mean.Apply(r.encoding, summary), n.logVariance.Apply(r.encoding, summary)
	r.climbing.Minimize(r.climbing.Apply(sumOp{}, n.predict(r.climbing, r.climbing.Apply(&r.code))))
	return r
}

func (r *reviser) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	return formal.Rewrite(ctx, inputs, r.longest, func(examples []formal.Example) ([]corpus.Sentence, error) {
		z, err := r.revise(examples)
		if err != nil {
			return nil, err
		}
		written, err := r.write(z)
		outputs := make([]corpus.Sentence, len(written))
		for i, ids := range written {
			for _, id := range ids {
				outputs[i] = append(outputs[i], r.vocabulary.Token(id))
			}
		}
		return outputs, err
	})
}

func (r *reviser) revise(examples []formal.Example) (nn.Mat, error) {
	const steps = 20
	var all [][]int
	for _, e := range examples {
		all = append(all, r.vocabulary.IDs(e.X, nil))
	}
	r.read.set(all)
	if err := r.encoding.Run(); err != nil {
		return nn.Mat{}, err
	}
	mean, z := r.mean.Value(), kernel.NewMat(len(all), r.Latent)
	r.engine.Copy(z, mean)
	r.code.value = z
	for range steps {
		if err := r.climbing.Run(); err != nil {
			return nn.Mat{}, err
		}
		for i := range z.Rows {
			climb(z.Row(i), r.code.grad.Row(i), mean.Row(i), r.logVariance.Value().Row(i), r.Radius)
		}
	}
	return z, nil
}

// climb moves z a fifth of the radius up the slope, and back into the ellipsoid. It
// works in the units of the posterior, where that is a ball.
func climb(z, slope, mean, logVariance []float32, radius float32) {
	offset, direction := slices.Clone(z), slices.Clone(slope)
	for j := range z {
		sigma := deviation(logVariance[j])
		offset[j], direction[j] = (z[j]-mean[j])/sigma, slope[j]*sigma
	}
	stride := radius / 5 / length(direction)
	for j := range z {
		offset[j] += stride * direction[j]
	}
	shrink := min(1, radius/length(offset))
	for j := range z {
		z[j] = mean[j] + shrink*offset[j]*deviation(logVariance[j])
	}
}

// length is never 0, so that it can divide.
func length(v []float32) float32 {
	squares := 1e-24
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	return float32(math.Sqrt(squares))
}
