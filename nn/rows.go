package nn

// Select returns the rows of x that index names.
func Select(g *Graph, x *Node, index *Tokens) *Node { return g.Apply(selectOp{index}, x) }

type selectOp struct{ index *Tokens }

func (o selectOp) Forward(c *Context, in []Mat) Mat { return gathered(c, c.Keep, in[0], o.index.IDs) }

func (o selectOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	dx := c.Keep.Zeros(in[0].Rows, in[0].Cols)
	c.ScatterAdd(dx, dOut, o.index.IDs)
	return []Mat{dx}
}

// Columns returns n columns of x, from the first on.
func Columns(g *Graph, x *Node, first, n int) *Node { return g.Apply(columnsOp{first, n}, x) }

type columnsOp struct{ first, n int }

func (o columnsOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, o.n)
	c.Copy(y, in[0].Columns(o.first, o.n))
	return y
}

func (o columnsOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	dx := c.Keep.Zeros(in[0].Rows, in[0].Cols)
	c.Copy(dx.Columns(o.first, o.n), dOut)
	return []Mat{dx}
}

// Sum adds matrices of one shape.
func Sum(g *Graph, a, b *Node) *Node { return g.Apply(sumOp{}, a, b) }

type sumOp struct{}

func (sumOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, in[0].Cols)
	c.Add(y, in[0], in[1])
	return y
}

func (sumOp) Backward(c *Context, _ []Mat, _, dOut Mat) []Mat {
	twin := c.Keep.New(dOut.Rows, dOut.Cols)
	c.Copy(twin, dOut)
	return []Mat{dOut, twin}
}

// Stack puts a above b.
func Stack(g *Graph, a, b *Node) *Node { return g.Apply(stackOp{}, a, b) }

type stackOp struct{}

func (o stackOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows+in[1].Rows, in[0].Cols)
	for i, part := range o.parts(y, in) {
		c.Copy(part, in[i])
	}
	return y
}

func (o stackOp) Backward(_ *Context, in []Mat, _, dOut Mat) []Mat { return o.parts(dOut, in) }

func (stackOp) parts(y Mat, in []Mat) []Mat {
	return []Mat{y.Slice(0, in[0].Rows), y.Slice(in[0].Rows, in[1].Rows)}
}

// Concat puts matrices side by side.
func Concat(g *Graph, parts ...*Node) *Node { return g.Apply(concatOp{}, parts...) }

type concatOp struct{}

func (concatOp) Forward(c *Context, in []Mat) Mat {
	width := 0
	for _, x := range in {
		width += x.Cols
	}
	y, at := c.Keep.New(in[0].Rows, width), 0
	for _, x := range in {
		c.Copy(y.Columns(at, x.Cols), x)
		at += x.Cols
	}
	return y
}

func (concatOp) Backward(c *Context, in []Mat, _, dOut Mat) (grads []Mat) {
	at := 0
	for _, x := range in {
		dx := c.Keep.New(x.Rows, x.Cols)
		c.Copy(dx, dOut.Columns(at, x.Cols))
		grads, at = append(grads, dx), at+x.Cols
	}
	return grads
}
