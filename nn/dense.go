package nn

// Dense is the affine map x·W + b.
type Dense struct {
	weight *Param // in × out
	bias   *Param // 1 × out, or nil
	// flipped means that weight is out × in, as an embedding is. There is then no bias.
	flipped bool
}

// Dense adds an affine map.
func (ps *Params) Dense(name string, in, out int) *Dense {
	return &Dense{weight: ps.uniform(name+".weight", in, out, in), bias: ps.uniform(name+".bias", 1, out, in)}
}

// Linear adds a map without a bias.
func (ps *Params) Linear(name string, in, out int) *Dense {
	return &Dense{weight: ps.uniform(name+".weight", in, out, in)}
}

// Outputs returns the width of the result.
func (d *Dense) Outputs() int {
	if d.flipped {
		return d.weight.Value.Rows
	}
	return d.weight.Value.Cols
}

// Map sets y = x·W + b, and returns y.
func (d *Dense) Map(c *Context, y, x Mat) Mat {
	var bias Mat
	if d.bias != nil {
		bias = d.bias.Value.Repeat(x.Rows)
	}
	c.Mul(y, x, d.weight.packed(c, d.flipped), bias)
	return y
}

// add sets y += x·W, leaving out any bias.
func (d *Dense) add(c *Context, y, x Mat) { c.Mul(y, x, d.weight.packed(c, d.flipped), y) }

// addGrad is the transpose of add: dx += dy·Wᵀ.
func (d *Dense) addGrad(c *Context, dx, dy Mat) { c.Mul(dx, dy, d.weight.packed(c, !d.flipped), dx) }

// kept returns x·W + b in a matrix that lasts for the backward pass.
func (d *Dense) kept(c *Context, x Mat) Mat { return d.Map(c, c.Keep.New(x.Rows, d.Outputs()), x) }

// learn adds to the gradients of W and b.
func (d *Dense) learn(c *Context, x, dy Mat) {
	var bias Mat
	if d.bias != nil {
		bias = d.bias.Grad
	}
	if d.flipped {
		x, dy = dy, x
	}
	c.AddOuter(d.weight.Grad, bias, x, dy)
}

// backward learns, then sets and returns dx, which may be x itself.
func (d *Dense) backward(c *Context, dx, x, dy Mat) Mat {
	d.learn(c, x, dy)
	c.Mul(dx, dy, d.weight.packed(c, !d.flipped), Mat{})
	return dx
}

// Apply maps each row of x.
func (d *Dense) Apply(g *Graph, x *Node) *Node { return g.Apply(denseOp{d}, x) }

type denseOp struct{ *Dense }

func (o denseOp) Forward(c *Context, in []Mat) Mat { return o.kept(c, in[0]) }

func (o denseOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	return []Mat{o.backward(c, c.Keep.New(in[0].Rows, in[0].Cols), in[0], dOut)}
}
