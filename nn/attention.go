package nn

import "github.com/ctrltext/ctrltext/nn/kernel"

// attention is dot-product attention over one memory for each sequence. The LSTM
// decoder, the Transformer and the pointer all use it.
type attention struct {
	layout         kernel.Layout // without its queries
	gain           float32
	keys, values   Mat
	keysT, valuesT Mat // as the device has arranged them
}

// newAttention reads a memory whose rows are keys. Its values may be the zero Mat.
func newAttention(c *Context, arena *kernel.Arena, keys, values Mat, spans []Span, heads int, gain float32) attention {
	a := attention{gain: gain, keys: keys, values: values}
	a.layout = kernel.Layout{Heads: heads, Width: kernel.WidthFor(kernel.Longest(spans)), Memory: spans}
	a.keysT = c.Arranged(arena, keys, a.layout)
	return a
}

// halves splits rows that hold a key and a value.
func halves(m Mat) (left, right Mat) { return m.Columns(0, m.Cols/2), m.Columns(m.Cols/2, m.Cols/2) }

func (a *attention) asking(queries []Span) kernel.Layout {
	l := a.layout
	l.Queries = queries
	return l
}

func (a *attention) newWeights(arena *kernel.Arena, queries int) Mat {
	cols := a.layout.Heads * a.layout.Width
	// Rows a power of two apart would compete for the same few lines of cache.
	return arena.New(queries, cols+cols/256*16).Columns(0, cols)
}

func (a *attention) attend(c *Context, out, weights, q, mask Mat, queries []Span) {
	c.Attend(out, weights, q, a.keysT, a.values, mask, a.gain, a.asking(queries))
}

// startBackward must come before attendGrad.
func (a *attention) startBackward(c *Context) { a.valuesT = c.Arranged(&c.Temp, a.values, a.layout) }

// attendGrad sets dq and dScores. A recurrent layer calls it at each step.
func (a *attention) attendGrad(c *Context, dq, dScores, dOut, weights Mat, queries []Span) {
	c.AttendGrad(dq, dScores, dOut, weights, a.keys, a.valuesT, a.gain, a.asking(queries))
}

// memoryGrad sets the gradient of the keys and values, from all the queries at once.
func (a *attention) memoryGrad(c *Context, dMemory, dScores, weights, q, dOut Mat, queries []Span) {
	dKeys, dValues := halves(dMemory)
	c.Spread(dKeys, dScores, q, a.asking(queries))
	c.Spread(dValues, weights, dOut, a.asking(queries))
}

// Point returns each query's distribution over the rows of its own sequence of keys,
// as in Vinyals et al. (2015). Columns past that sequence's length are 0.
func Point(g *Graph, q, keys *Node, queries, memory *Tokens) *Node {
	return g.Apply(&pointOp{queries: queries, memory: memory}, q, keys)
}

type pointOp struct {
	queries, memory *Tokens
	attention
}

func (o *pointOp) Forward(c *Context, in []Mat) Mat {
	if o.queries.starting() {
		o.attention = newAttention(c, o.queries.lasting(c), in[1], Mat{}, o.memory.Spans, 1, 1)
	}
	weights := c.Keep.New(in[0].Rows, o.layout.Width)
	o.attend(c, Mat{}, weights, in[0], Mat{}, o.queries.Spans)
	return weights
}

func (o *pointOp) Backward(c *Context, in []Mat, weights, d Mat) []Mat {
	dq, dKeys := c.Keep.New(in[0].Rows, in[0].Cols), c.Keep.New(in[1].Rows, in[1].Cols)
	o.attendGrad(c, dq, d, Mat{}, weights, o.queries.Spans)
	c.Spread(dKeys, d, in[0], o.asking(o.queries.Spans))
	return []Mat{dq, dKeys}
}
