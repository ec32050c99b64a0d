package nn

import (
	"cmp"
	"fmt"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// TransformerShape sizes the blocks of Vaswani et al. (2017). Unless it says otherwise, they normalise
// before each sublayer, and their feed-forward layers are rectified and 4·Width wide.
type TransformerShape struct {
	Width, Heads, Blocks int
	Dropout              float32

	FeedForward int
	GELU        *kernel.GELU
	// NormAfter normalises each sublayer's sum, as BERT does.
	NormAfter bool
	Epsilon   float32
	// Causal lets an encoder's rows see only those before them, as GPT's do.
	Causal bool
}

// NormFor adds a normalisation like those of the blocks.
func (ps *Params) NormFor(name string, s TransformerShape) Norm {
	n := ps.Norm(name, s.Width)
	return n.With(cmp.Or(s.Epsilon, n.epsilon))
}

// A residual is the part that all sublayers share:
//
//	x + dropout(exit(inner(entry(norm(x)))))
type residual struct {
	norm        Norm
	entry, exit *Dense
	shape       TransformerShape
}

func (ps *Params) residual(name string, s TransformerShape, entryWidth, exitWidth int) *residual {
	return &residual{
		norm:  ps.NormFor(name+".norm", s),
		entry: ps.Dense(name+".entry", s.Width, entryWidth),
		exit:  ps.Dense(name+".exit", exitWidth, s.Width),
		shape: s,
	}
}

// An inner is what a sublayer does between its two projections.
type inner interface {
	forward(c *Context, x Mat, memory []Mat) Mat
	// backward may overwrite dy, and returns the gradients of x and of the memory.
	backward(c *Context, x, dy Mat) (Mat, []Mat)
}

type residualOp struct {
	*residual
	inner           inner
	normed, x, made Mat
}

func (r *residual) apply(g *Graph, f inner, inputs ...*Node) *Node {
	sum := g.Apply(&residualOp{residual: r, inner: f}, inputs...)
	if r.shape.NormAfter {
		return r.norm.Apply(g, sum)
	}
	return sum
}

func (o *residualOp) Forward(c *Context, in []Mat) Mat {
	if o.normed = in[0]; !o.shape.NormAfter {
		o.normed = c.saved(in[0].Rows, in[0].Cols)
		c.Norm(o.normed, in[0], o.norm.affine.Value, o.norm.epsilon)
	}
	o.x = o.entry.Map(c, c.saved(in[0].Rows, o.entry.Outputs()), o.normed)
	o.made = o.inner.forward(c, o.x, in[1:])
	y := o.exit.kept(c, o.made)
	c.drop(y, y, o.shape.Dropout)
	c.Add(y, y, in[0])
	return y
}

func (o *residualOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	d := c.Temp.New(dOut.Rows, dOut.Cols)
	c.drop(d, dOut, o.shape.Dropout)
	dx, dMemory := o.inner.backward(c, o.x, o.exit.backward(c, c.Temp.New(o.made.Rows, o.made.Cols), o.made, d))
	if o.entry.backward(c, d, o.normed, dx); !o.shape.NormAfter {
		normOp(o.norm).Backward(c, in, Mat{}, d)
	}
	c.Add(dOut, dOut, d)
	return append([]Mat{dOut}, dMemory...)
}

type rectifier struct{}

func (rectifier) forward(c *Context, x Mat, _ []Mat) Mat {
	c.WherePositive(x, x, x)
	return x
}

func (rectifier) backward(c *Context, x, dy Mat) (Mat, []Mat) {
	c.WherePositive(dy, dy, x)
	return dy, nil
}

type gelu kernel.GELU

func (f gelu) forward(c *Context, x Mat, _ []Mat) Mat {
	y := x
	if c.training {
		y = c.Keep.New(x.Rows, x.Cols)
	}
	c.GELU(y, x, kernel.GELU(f))
	return y
}

func (f gelu) backward(c *Context, x, dy Mat) (Mat, []Mat) {
	c.GELUGrad(dy, x, kernel.GELU(f))
	return dy, nil
}

// A Block is one of a Transformer's.
type Block struct {
	self, cross, feedForward *residual
	memory                   *Dense // to the keys and values of cross
}

// Block adds one of an encoder.
func (ps *Params) Block(name string, s TransformerShape) Block {
	wide := cmp.Or(s.FeedForward, 4*s.Width)
	return Block{self: ps.residual(name+".self", s, 3*s.Width, s.Width), feedForward: ps.residual(name+".feed_forward", s, wide, wide)}
}

// Attend is the first sublayer of an encoder's block.
func (b Block) Attend(g *Graph, x *Node, tokens *Tokens) *Node {
	s := b.self.shape
	return b.self.apply(g, &selfAttention{multiHead: multiHead{heads: s.Heads, tokens: tokens}, causal: s.Causal}, x)
}

// FeedForward is the last sublayer. It works row by row.
func (b Block) FeedForward(g *Graph, x *Node) *Node {
	if form := b.feedForward.shape.GELU; form != nil {
		return b.feedForward.apply(g, gelu(*form), x)
	}
	return b.feedForward.apply(g, rectifier{}, x)
}

// A Transformer is a stack of blocks with a final normalisation.
type Transformer struct {
	shape  TransformerShape
	blocks []Block
	norm   Norm
}

// TransformerEncoder adds a stack for Encode.
func (ps *Params) TransformerEncoder(name string, s TransformerShape) *Transformer {
	t := &Transformer{shape: s, norm: ps.NormFor(name+".norm", s)}
	for i := range s.Blocks {
		t.blocks = append(t.blocks, ps.Block(fmt.Sprint(name, ".", i), s))
	}
	return t
}

// TransformerDecoder adds a stack for Decode.
func (ps *Params) TransformerDecoder(name string, s TransformerShape) *Transformer {
	t := ps.TransformerEncoder(name, s)
	for i := range t.blocks {
		t.blocks[i].cross = ps.residual(fmt.Sprint(name, ".", i, ".cross"), s, s.Width, s.Width)
		t.blocks[i].memory = ps.Dense(fmt.Sprint(name, ".", i, ".memory"), s.Width, 2*s.Width)
	}
	return t
}

// Encode lets each row of x see the whole of its sequence.
func (t *Transformer) Encode(g *Graph, x *Node, tokens *Tokens) *Node {
	for _, b := range t.blocks {
		x = b.FeedForward(g, b.Attend(g, x, tokens))
	}
	return t.norm.Apply(g, x)
}

// Memory returns the maps from encoder states to each block's keys and values.
func (t *Transformer) Memory() (maps []*Dense) {
	for _, b := range t.blocks {
		maps = append(maps, b.memory)
	}
	return maps
}

// A Memory is the keys and values that a decoder attends to.
type Memory struct {
	KeysAndValues *Node
	Rows          *Tokens
}

// Decode lets each row of x see the rows before it, and one memory in each block.
func (t *Transformer) Decode(g *Graph, x *Node, tokens *Tokens, memories []Memory) *Node {
	for i, b := range t.blocks {
		heads := multiHead{heads: t.shape.Heads, tokens: tokens}
		x = b.self.apply(g, &selfAttention{multiHead: heads, causal: true}, x)
		x = b.cross.apply(g, &crossAttention{multiHead: heads, memory: memories[i].Rows}, x, memories[i].KeysAndValues)
		x = b.FeedForward(g, x)
	}
	return t.norm.Apply(g, x)
}
