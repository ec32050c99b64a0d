package nn

// Gate splits the probability of each step between generating and copying, as Eq. 1
// does. From a column of logits and the result pₓ of Point it makes the rows
//
//	g, (1 − g)·pₓ[0], (1 − g)·pₓ[1], …
func Gate(g *Graph, logits, pointer *Node) *Node { return g.Apply(&gateOp{}, logits, pointer) }

type gateOp struct{ generate, copying Mat } // g and 1 − g

// SplitGated returns the first column of Gate's result, and the rest.
func SplitGated(gated Mat) (generate, copied Mat) {
	return gated.Columns(0, 1), gated.Columns(1, gated.Cols-1)
}

func (o *gateOp) Forward(c *Context, in []Mat) Mat {
	logits, pointer := in[0], in[1]
	shares, gated := c.Keep.New(logits.Rows, 2), c.Keep.New(pointer.Rows, 1+pointer.Cols)
	c.Shares(shares, logits)
	o.generate, o.copying = halves(shares)
	generate, copied := SplitGated(gated)
	c.Copy(generate, o.generate)
	c.ScaleRows(copied, pointer, o.copying)
	return gated
}

func (o *gateOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	logits, pointer := in[0], in[1]
	dLogits, dPointer := c.Keep.New(logits.Rows, 1), c.Keep.New(pointer.Rows, pointer.Cols)
	dGenerate, dCopied := SplitGated(dOut)
	c.AddDots(dGenerate, dCopied, pointer, -1)
	c.ScaleRows(dLogits, dGenerate, o.generate)
	c.ScaleRows(dLogits, dLogits, o.copying)
	c.ScaleRows(dPointer, dCopied, o.copying)
	return []Mat{dLogits, dPointer}
}
