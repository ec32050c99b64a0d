package nn

// Tanh is the hyperbolic tangent of each element.
func Tanh(g *Graph, x *Node) *Node { return g.Apply(tanhOp{}, x) }

type tanhOp struct{}

func (tanhOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, in[0].Cols)
	c.Tanh(y, in[0])
	return y
}

func (tanhOp) Backward(c *Context, _ []Mat, out, dOut Mat) []Mat {
	c.TanhGrad(dOut, dOut, out)
	return []Mat{dOut}
}

// Rectify is max(x, 0) for each element.
func Rectify(g *Graph, x *Node) *Node { return g.Apply(rectifyOp{}, x) }

type rectifyOp struct{}

func (rectifyOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, in[0].Cols)
	c.WherePositive(y, in[0], in[0])
	return y
}

func (rectifyOp) Backward(c *Context, _ []Mat, out, dOut Mat) []Mat {
	c.WherePositive(dOut, dOut, out)
	return []Mat{dOut}
}

// Dropout zeroes a share rate of x in training.
func Dropout(g *Graph, x *Node, rate float32) *Node { return g.Apply(dropoutOp{rate}, x) }

type dropoutOp struct{ rate float32 }

func (o dropoutOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, in[0].Cols)
	c.drop(y, in[0], o.rate)
	return y
}

func (o dropoutOp) Backward(c *Context, _ []Mat, _, dOut Mat) []Mat {
	c.drop(dOut, dOut, o.rate)
	return []Mat{dOut}
}

// Norm is layer normalisation.
type Norm struct {
	affine  *Param
	epsilon float32
}

// Norm adds a normalisation that starts with gain 1 and bias 0.
func (ps *Params) Norm(name string, width int) Norm {
	affine := ps.add(name, 2, width, func() float64 { return 0 })
	for j := range width {
		affine.Value.Data[j] = 1
	}
	return Norm{affine, 1e-5}
}

// With returns the same normalisation, with another number added to the variance.
func (n Norm) With(epsilon float32) Norm { return Norm{n.affine, epsilon} }

// Apply normalises each row of x.
func (n Norm) Apply(g *Graph, x *Node) *Node { return g.Apply(normOp(n), x) }

type normOp Norm

func (o normOp) Forward(c *Context, in []Mat) Mat {
	y := c.Keep.New(in[0].Rows, in[0].Cols)
	c.Norm(y, in[0], o.affine.Value, o.epsilon)
	return y
}

func (o normOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	c.NormGrad(dOut, o.affine.Grad, in[0], o.affine.Value, o.epsilon)
	return []Mat{dOut}
}
