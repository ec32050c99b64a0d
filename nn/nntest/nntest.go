// Package nntest checks gradients against finite differences.
package nntest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ctrltext/ctrltext/nn"
)

// CheckGradients compares the gradient that g computes for each of params with the
// change in g's cost, along that gradient and along a random direction. The graph
// must run in float32.
func CheckGradients(t *testing.T, g *nn.Graph, params *nn.Params) {
	t.Helper()
	cost := func() float64 {
		params.ClearGrads()
		if err := g.Run(); err != nil {
			t.Fatal(err)
		}
		return g.Cost()
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, p := range params.List {
		noise := 4e-5 * cost() // of a slope, from rounding the cost to float32
		grad, random := make([]float64, len(p.Grad.Data)), make([]float64, len(p.Grad.Data))
		for i, x := range p.Grad.Data {
			grad[i], random[i] = float64(x), rng.NormFloat64()
		}
		if dot(grad, grad) == 0 {
			t.Errorf("%s has no gradient", p.Name)
			continue
		}
		for _, direction := range [][]float64{grad, random} {
			const step = 4e-3
			length, start := math.Sqrt(dot(direction, direction)), append([]float32(nil), p.Value.Data...)
			moveTo := func(distance float64) float64 {
				for i := range start {
					p.Value.Data[i] = start[i] + float32(distance*direction[i]/length)
				}
				p.Changed()
				return cost()
			}
			got, want := dot(grad, direction)/length, (moveTo(step)-moveTo(-step))/(2*step)
			moveTo(0)
			if !(math.Abs(got-want) <= 0.02*math.Abs(want)+0.005*math.Sqrt(dot(grad, grad))+noise) {
				t.Errorf("%s: the slope is %.5g by backpropagation and %.5g by finite differences", p.Name, got, want)
			}
		}
	}
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
