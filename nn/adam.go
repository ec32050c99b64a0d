package nn

import (
	"errors"
	"math"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// ErrDiverged means that the gradient is no longer finite.
var ErrDiverged = errors.New("training diverged: the gradient is not finite; lower the learning rate")

// Adam is the optimiser of Kingma and Ba (2014), with clipping of the gradient's norm.
type Adam struct {
	engine  *kernel.Engine
	params  *Params
	maxNorm float64
	weights []kernel.Weights
	updates Scalar
}

// NewAdam returns an optimiser that scales gradients down to at most maxNorm.
func NewAdam(e *kernel.Engine, params *Params, maxNorm float64) *Adam {
	a := &Adam{engine: e, params: params, maxNorm: maxNorm}
	for _, p := range params.List {
		moment := func() Mat { return params.arena.Zeros(p.Value.Rows, p.Value.Cols) }
		a.weights = append(a.weights, kernel.Weights{Value: p.Value, Grad: p.Grad, First: moment(), Second: moment()})
	}
	return a
}

// Updates returns the number of updates so far.
func (a *Adam) Updates() int { return int(a.updates[0]) }

// Update steps against the gradients at the given learning rate, and clears them.
func (a *Adam) Update(rate float64) error {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	squares := a.engine.SumSquares(a.weights)
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return ErrDiverged
	}
	a.updates[0]++
	t := float64(a.Updates())
	correction := math.Sqrt(1 - math.Pow(beta2, t))
	step := kernel.AdamStep{
		Clip:  float32(min(1, a.maxNorm/math.Sqrt(squares))),
		Beta1: beta1, Beta2: beta2,
		Rate:    float32(rate * correction / (1 - math.Pow(beta1, t))),
		Epsilon: float32(epsilon * correction),
	}
	a.engine.Adam(a.weights, step)
	for _, p := range a.params.List {
		p.Changed()
	}
	return nil
}

// Tensors returns the weights and all that is needed to go on training them.
func (a *Adam) Tensors() []Tensor {
	all := append(a.params.Tensors(), a.updates.Tensor("adam.updates"))
	for i, p := range a.params.List {
		all = append(all, a.params.tensor("adam.first."+p.Name, a.weights[i].First), a.params.tensor("adam.second."+p.Name, a.weights[i].Second))
	}
	return all
}
