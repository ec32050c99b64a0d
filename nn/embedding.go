package nn

import (
	"math"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An Embedding is a table with one row for each id. What it looks up starts out
// standard normal.
type Embedding struct {
	table *Param
	width int // the columns in use
	gain  float32
}

// Embedding adds a table.
func (ps *Params) Embedding(name string, ids, width int) *Embedding {
	return &Embedding{ps.add(name, ids, width, ps.rng.NormFloat64), width, 1}
}

// TiedEmbedding adds a table that is also the output layer, as in Vaswani et al.
// (2017). Its entries are small enough for logits, and a look-up scales them up.
func (ps *Params) TiedEmbedding(name string, ids, width int) (*Embedding, *Dense) {
	gain := math.Sqrt(float64(width))
	table := ps.add(name, ids, width, func() float64 { return ps.rng.NormFloat64() / gain })
	e := &Embedding{table, width, float32(gain)}
	return e, e.Output()
}

// Output returns the output layer that shares the table.
func (e *Embedding) Output() *Dense { return &Dense{weight: e.table, flipped: true} }

// Narrow returns a view of the first columns.
func (e *Embedding) Narrow(width int) *Embedding { return &Embedding{e.table, width, e.gain} }

// Apply looks up each token.
func (e *Embedding) Apply(g *Graph, tokens *Tokens) *Node { return g.Apply(lookupOp{e, tokens}) }

type lookupOp struct {
	*Embedding
	tokens *Tokens
}

func (o lookupOp) Forward(c *Context, _ []Mat) Mat {
	y := gathered(c, c.Keep, o.table.Value.Columns(0, o.width), o.tokens.IDs)
	c.Scale(y, y, o.gain)
	return y
}

func (o lookupOp) Backward(c *Context, _ []Mat, _, dOut Mat) []Mat {
	c.Scale(dOut, dOut, o.gain)
	c.ScatterAdd(o.table.Grad.Columns(0, o.width), dOut, o.tokens.IDs)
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
	arena  kernel.Arena // holds the table
}

func (o *positionsOp) Forward(c *Context, in []Mat) Mat {
	positions := o.tokens.positions()
	for _, p := range positions {
		if p >= o.table.Rows {
			o.arena.Device = c.Device
			o.table = c.Put(&o.arena, sinusoids(2*p+64, in[0].Cols))
		}
	}
	y := gathered(c, c.Keep, o.table, positions)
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
