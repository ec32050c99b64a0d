package nn

// Attend returns, for each row of q, the mean of its sequence's values, weighted by
// one head of scaled dot-product attention. The rows of q are those of queries.
func Attend(g *Graph, q *Node, queries *Tokens, memory Memory) *Node {
	return g.Apply(&attendOp{crossAttention{multiHead{heads: 1, tokens: queries}, memory.Rows}}, q, memory.KeysAndValues)
}

type attendOp struct{ crossAttention }

func (o *attendOp) Forward(c *Context, in []Mat) Mat { return o.forward(c, in[0], in[1:]) }

func (o *attendOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	dq, dMemory := o.backward(c, in[0], dOut)
	c.Copy(dOut, dq)
	return []Mat{dOut, dMemory[0]}
}
