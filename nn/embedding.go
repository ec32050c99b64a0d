package nn

import (
	"math"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An Embedding is a table with one row for each id.
type Embedding struct{ table *Param }

// Embedding adds a table drawn from the standard normal distribution.
func (ps *Params) Embedding(name string, ids, width int) *Embedding {
	return &Embedding{ps.add(name, ids, width, ps.rng.NormFloat64)}
}

// Apply looks up each token.
func (e *Embedding) Apply(g *Graph, tokens *Tokens) *Node { return g.Apply(lookupOp{e.table, tokens}) }

type lookupOp struct {
	table  *Param
	tokens *Tokens
}

func (o lookupOp) Forward(c *Context, _ []Mat) Mat {
	return gathered(c, &c.Keep, o.table.Value, o.tokens.IDs)
}

func (o lookupOp) Backward(c *Context, _ []Mat, _, dOut Mat) []Mat {
	c.ScatterAdd(o.table.Grad, dOut, o.tokens.IDs)
	return nil
}

func gathered(c *Context, arena *kernel.Arena, x Mat, index []int) Mat {
	y := arena.New(len(index), x.Cols)
	c.Gather(y, x, index)
	return y
}

// WithPositions adds the sinusoids of Vaswani et al. (2017) to the rows of tokens.
func WithPositions(g *Graph, x *Node, tokens *Tokens) *Node {
	return g.Apply(&positionsOp{tokens: tokens}, x)
}

type positionsOp struct {
	tokens *Tokens
	table  Mat
}

func (o *positionsOp) Forward(c *Context, in []Mat) Mat {
	positions := o.tokens.positions()
	for _, p := range positions {
		if p >= o.table.Rows {
			o.table = sinusoids(2*p+64, in[0].Cols)
		}
	}
	y := gathered(c, &c.Keep, o.table, positions)
	c.Add(y, y, in[0])
	return y
}

func (o *positionsOp) Backward(_ *Context, _ []Mat, _, dOut Mat) []Mat { return []Mat{dOut} }

func sinusoids(positions, width int) Mat {
	table := kernel.NewMat(positions, width)
	for p := range positions {
		for j := range width {
			angle := float64(p) * math.Pow(10000, -float64(j&^1)/float64(width))
			table.Row(p)[j] = float32(math.Sin(angle + float64(j&1)*math.Pi/2))
		}
	}
	return table
}
