package nn

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	_ "go4.org/unsafe/assume-no-moving-gc" // pinned: the version that Gorgonia asks for panics at start
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// The tape machine does not check a custom op's shapes, so every node declares
// this one, and its values have the shape of the current batch.
var declaredShape = tensor.Shape{2, 2}

func placeholder() *tensor.Dense {
	return tensor.New(tensor.Of(tensor.Float32), tensor.WithShape(declaredShape...))
}

func toValue(m Mat) gorgonia.Value {
	return tensor.New(tensor.WithShape(m.Rows, m.Cols), tensor.WithBacking(m.Data[:m.Rows*m.Cols]))
}

func toMat(v gorgonia.Value) Mat {
	shape := v.Shape()
	return Mat{Rows: shape[0], Cols: shape[1], Stride: shape[1], Data: v.(*tensor.Dense).Float32s()}
}

// adder lets Gorgonia sum the gradients of a node that is used twice, on any device.
type adder struct {
	tensor.StdEng
	engine *kernel.Engine
}

// Add overwrites a, as a part of a gradient is read only once.
func (e adder) Add(a, b tensor.Tensor, _ ...tensor.FuncOpt) (tensor.Tensor, error) {
	e.engine.Add(toMat(a), toMat(a), toMat(b))
	return a, nil
}

// fused is a gorgonia.Op that calls a function.
type fused struct {
	name  string // unique, or Gorgonia merges ops that have the same inputs
	arity int
	do    func(values []gorgonia.Value) gorgonia.Value
}

func (f *fused) Arity() int            { return f.arity }
func (f *fused) ReturnsPtr() bool      { return false }
func (f *fused) CallsExtern() bool     { return false }
func (f *fused) OverwritesInput() int  { return -1 }
func (f *fused) String() string        { return f.name }
func (f *fused) WriteHash(h hash.Hash) { h.Write([]byte(f.name)) }

func (f *fused) Hashcode() uint32 {
	h := fnv.New32a()
	f.WriteHash(h)
	return h.Sum32()
}

func (f *fused) Type() hm.Type {
	matrix := gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
	return hm.NewFnType(slices.Repeat([]hm.Type{matrix}, f.arity+1)...)
}

func (f *fused) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return declaredShape.Clone(), nil
}

// Do recovers because the machine runs on a goroutine of its own, where a panic
// would end the process.
func (f *fused) Do(values ...gorgonia.Value) (result gorgonia.Value, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%s: %v", f.name, failure)
		}
	}()
	return f.do(values), nil
}

// differentiable is the forward op of a node. Its inputs are the node's weights,
// then those of the node's inputs that belong to its graph.
type differentiable struct {
	fused
	node *Node
}

func forwardOp(n *Node, arity int) gorgonia.SDOp {
	return &differentiable{node: n, fused: fused{fmt.Sprintf("%T #%d", n.op, n.id), arity, func(values []gorgonia.Value) gorgonia.Value {
		n.in = n.in[:0]
		for _, in := range n.inputs {
			if in.graph != n.graph {
				n.in = append(n.in, in.out)
				continue
			}
			values = values[1:]
			n.in = append(n.in, toMat(values[0]))
		}
		n.out = n.op.Forward(n.graph.enter(n), n.in)
		return toValue(n.out)
	}}}
}

func (d *differentiable) DiffWRT(inputs int) []bool { return slices.Repeat([]bool{true}, inputs) }

// SymDiff adds one node that runs the backward pass, and one for each input that
// picks its gradient from the result.
func (d *differentiable) SymDiff(_ gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	n, done := d.node, placeholder()
	backward, err := gorgonia.ApplyOp(&fused{d.name + " backward", 2, func(values []gorgonia.Value) gorgonia.Value {
		n.grads = n.op.Backward(n.graph.enter(n), n.in, n.out, toMat(values[1]))
		return done
	}}, output, grad)
	if err != nil {
		return nil, err
	}
	grads := gorgonia.Nodes{backward}
	for i, in := range n.inputs {
		if in.graph != n.graph {
			continue
		}
		pick := func([]gorgonia.Value) gorgonia.Value { return toValue(n.grads[i]) }
		picked, err := gorgonia.ApplyOp(&fused{fmt.Sprint(d.name, " gradient ", i), 1, pick}, backward)
		if err != nil {
			return nil, err
		}
		grads = append(grads, picked)
	}
	return grads, nil
}
