package nn

import "slices"

// A GRU is the gated recurrent unit of Cho et al. (2014), with the reset gate applied
// after the product, so that a step needs only one:
//
//	r, z = σ(x·Wrz + h·Urz),  n = tanh(x·Wn + r∘(h·Un)),  h′ = z∘h + (1 − z)∘n
//
// It runs on the CPU only.
type GRU struct {
	width            int
	input, recurrent *Dense
}

// GRU adds a layer.
func (ps *Params) GRU(name string, in, width int) GRU {
	return GRU{width, ps.Dense(name+".input", in, 3*width), ps.Linear(name+".recurrent", width, 3*width)}
}

// Apply reads x, whose rows are those of tokens. They may be one step of a search.
func (u GRU) Apply(g *Graph, x *Node, tokens *Tokens) *Node {
	return g.Apply(&gruOp{GRU: u, tokens: tokens}, x)
}

// ApplyReversed reads each sequence from its end.
func (u GRU) ApplyReversed(g *Graph, x *Node, tokens *Tokens) *Node {
	return g.Apply(&gruOp{GRU: u, tokens: tokens, reverse: true}, x)
}

// step sets h from the state before. gates holds the input's share, and becomes 2r − 1,
// 2z − 1 and n, since σ(x) = (1 + tanh(x/2))/2. carried becomes the state's share.
func (u GRU) step(c *Context, h, gates, carried, before Mat) {
	w := u.width
	u.recurrent.Map(c, carried, before)
	rz, n := gates.Columns(0, 2*w), gates.Columns(2*w, w)
	c.Add(rz, rz, carried.Columns(0, 2*w))
	c.Scale(rz, rz, 0.5)
	c.Tanh(rz, rz)
	for i := range h.Rows {
		r, n, hn := gates.Row(i)[:w], n.Row(i)[:w], carried.Row(i)[2*w:][:w]
		for j := range n {
			n[j] += (1 + r[j]) / 2 * hn[j]
		}
	}
	c.Tanh(n, n)
	for i := range h.Rows {
		z, n, last, next := gates.Row(i)[w:][:w], n.Row(i)[:w], before.Row(i)[:w], h.Row(i)[:w]
		for j := range next {
			next[j] = n[j] + (1+z[j])/2*(last[j]-n[j])
		}
	}
}

// stepGrad overwrites gates and carried with their gradients, and dh with the part of
// it that passes straight to the state before.
func (u GRU) stepGrad(dh, gates, carried, before Mat) {
	w := u.width
	for i := range dh.Rows {
		d, last := dh.Row(i)[:w], before.Row(i)[:w]
		gr, gz, gn := gates.Row(i)[:w], gates.Row(i)[w:][:w], gates.Row(i)[2*w:][:w]
		cr, cz, cn := carried.Row(i)[:w], carried.Row(i)[w:][:w], carried.Row(i)[2*w:][:w]
		for j := range d {
			r, z, n := (1+gr[j])/2, (1+gz[j])/2, gn[j]
			dn := d[j] * (1 - z) * (1 - n*n)
			dr, dz := dn*cn[j]*r*(1-r), d[j]*(last[j]-n)*z*(1-z)
			gr[j], gz[j], gn[j] = dr, dz, dn
			cr[j], cz[j], cn[j] = dr, dz, dn*r
			d[j] *= z
		}
	}
}

// A gruOp's matrices are in scheduled order.
type gruOp struct {
	GRU
	tokens  *Tokens
	reverse bool
	schedule
	x, gates, carried Mat
	states, lasts     Mat // after and before each step
}

func (o *gruOp) Forward(c *Context, in []Mat) Mat {
	if o.tokens.Search != nil {
		return o.searchStep(c, in[0], o.tokens.Search)
	}
	o.schedule = newSchedule(o.tokens.Spans, o.reverse)
	o.x = gathered(c, c.Keep, in[0], o.order)
	o.gates, o.carried = o.input.kept(c, o.x), c.Keep.New(o.x.Rows, 3*o.width)
	o.states, o.lasts = c.Keep.New(o.x.Rows, o.width), c.Keep.Zeros(o.x.Rows, o.width)
	for t, rows := range o.steps {
		if t > 0 {
			c.Copy(o.lasts.Of(rows), o.before(o.states, t))
		}
		o.step(c, o.states.Of(rows), o.gates.Of(rows), o.carried.Of(rows), o.lasts.Of(rows))
	}
	return gathered(c, c.Keep, o.states, o.inverse)
}

func (o *gruOp) searchStep(c *Context, x Mat, s *Search) Mat {
	before := c.Temp.Zeros(x.Rows, o.width)
	if s.step == 0 {
		o.states = s.arena.New(x.Rows, o.width)
	} else {
		c.Gather(before, o.states, s.parents)
	}
	out := c.Keep.New(x.Rows, o.width)
	o.step(c, out, o.input.kept(c, x), c.Temp.New(x.Rows, 3*o.width), before)
	c.Copy(o.states.Slice(0, x.Rows), out)
	return out
}

func (o *gruOp) Backward(c *Context, _ []Mat, _, dOut Mat) []Mat {
	dStates := gathered(c, &c.Temp, dOut, o.order)
	for t, rows := range slices.Backward(o.steps) {
		o.stepGrad(dStates.Of(rows), o.gates.Of(rows), o.carried.Of(rows), o.lasts.Of(rows))
		if t > 0 {
			dBefore := o.before(dStates, t)
			c.Add(dBefore, dBefore, dStates.Of(rows))
			o.recurrent.addGrad(c, dBefore, o.carried.Of(rows))
		}
	}
	o.recurrent.learn(c, o.lasts, o.carried)
	return []Mat{gathered(c, c.Keep, o.input.backward(c, o.x, o.x, o.gates), o.inverse)}
}
