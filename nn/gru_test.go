package nn_test

import (
	"math"
	"testing"

	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

func TestGradientsOfGRUAndAttend(t *testing.T) {
	ps, g := nn.NewParams(1), nn.NewGraph(newEngine(t))
	xs, ms := tokens([]int{1, 2}, []int{3, 4, 5, 6}, []int{7}), tokens([]int{8, 9, 1}, []int{2}, []int{10, 3})
	words := ps.Embedding("words", vocabulary, 3)
	memory := ps.GRU("backward", 3, 10).ApplyReversed(g, words.Apply(g, ms), ms)
	h := ps.GRU("forward", 3, 5).Apply(g, words.Apply(g, xs), xs)
	var labels nn.Labels
	for _, id := range xs.IDs {
		labels.Add(id, 1)
	}
	context := nn.Attend(g, h, xs, nn.Memory{KeysAndValues: memory, Rows: ms})
	g.Minimize(ps.Dense("out", 10, vocabulary).Loss(g, nn.Concat(g, h, context), &labels))
	nntest.CheckGradients(t, g, ps)
}

func TestGRUFollowsItsEquations(t *testing.T) {
	ps, g, xs := nn.NewParams(2), nn.NewGraph(newEngine(t)), tokens([]int{2, 0, 1})
	x, unit := ps.Embedding("words", 3, 1).Apply(g, xs), ps.GRU("unit", 1, 1)
	forward, backward := unit.Apply(g, x, xs), unit.ApplyReversed(g, x, xs)
	run(t, g)
	w, b, u := ps.List[1].Value.Data, ps.List[2].Value.Data, ps.List[3].Value.Data
	sigmoid := func(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
	for node, order := range map[*nn.Node][]int{forward: {0, 1, 2}, backward: {2, 1, 0}} {
		var h float32
		for _, row := range order {
			x := x.Value().Data[row]
			r, z := sigmoid(x*w[0]+b[0]+h*u[0]), sigmoid(x*w[1]+b[1]+h*u[1])
			h = z*h + (1-z)*float32(math.Tanh(float64(x*w[2]+b[2]+r*h*u[2])))
			if got := node.Value().Data[row]; math.Abs(float64(got-h)) > 1e-5 {
				t.Errorf("in the order %v, row %d is %v, want %v", order, row, got, h)
			}
		}
	}
}

func TestGRUSearchesAsItTrains(t *testing.T) {
	ps, e := nn.NewParams(3), newEngine(t)
	words, unit := ps.Embedding("words", vocabulary, 3), ps.GRU("unit", 3, 5)
	whole, stepwise := nn.NewGraph(e), nn.NewGraph(e)
	all, step := tokens([]int{1}, []int{2, 3}), tokens([]int{1}, []int{2})
	step.Search = nn.NewSearch(e)
	want, got := unit.Apply(whole, words.Apply(whole, all), all), unit.Apply(stepwise, words.Apply(stepwise, step), step)
	step.Search.Start(1, 2)
	run(t, whole, stepwise)
	step.Reset()
	step.Add() // The first sequence has ended.
	step.Add(3)
	step.Search.Advance([]int{1})
	run(t, stepwise)
	for j, x := range want.Value().Row(2) {
		if y := got.Value().Row(0)[j]; math.Abs(float64(x-y)) > 1e-6 {
			t.Errorf("unit %d is %v in search and %v in training", j, y, x)
		}
	}
}
