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
	engine        *kernel.Engine
	params        *Params
	maxNorm       float64
	first, second []Mat // the moments
	updates       Scalar
}

// NewAdam returns an optimiser that scales gradients down to at most maxNorm.
func NewAdam(e *kernel.Engine, params *Params, maxNorm float64) *Adam {
	a := &Adam{engine: e, params: params, maxNorm: maxNorm}
	for _, p := range params.List {
		a.first = append(a.first, params.arena.Zeros(p.Value.Rows, p.Value.Cols))
		a.second = append(a.second, params.arena.Zeros(p.Value.Rows, p.Value.Cols))
	}
	return a
}

// Updates returns the number of updates so far.
func (a *Adam) Updates() int { return int(a.updates[0]) }

// Update steps against the gradients at the given learning rate, and clears them.
func (a *Adam) Update(rate float64) error {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	var squares float64
	for _, p := range a.params.List {
		squares += a.engine.SumSquares(p.Grad.Data)
	}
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
	for i, p := range a.params.List {
		a.engine.Adam(p.Value.Data, p.Grad.Data, a.first[i].Data, a.second[i].Data, step)
		p.Changed()
	}
	return nil
}

// Tensors returns the weights and all that is needed to go on training them.
func (a *Adam) Tensors() []Tensor {
	all := append(a.params.Tensors(), a.updates.Tensor("adam.updates"))
	for i, p := range a.params.List {
		all = append(all, Tensor{Name: "adam.first." + p.Name, Value: a.first[i]}, Tensor{Name: "adam.second." + p.Name, Value: a.second[i]})
	}
	return all
}
