// Package nn provides neural layers as fused Gorgonia ops, and their optimiser.
//
// Every value is a matrix with one row a token. The sequences of a batch lie end to
// end, so no work goes on padding. A graph is compiled once and serves batches of
// any shape: its ops read the current batch through pointers to Tokens.
package nn

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"gorgonia.org/gorgonia"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Mat is a view of a matrix.
type Mat = kernel.Mat

// Span is a run of rows.
type Span = kernel.Span

// An Op is a whole layer. It may keep what Forward computed until Backward has run.
type Op interface {
	// Forward returns a matrix from c.Keep, and leaves its inputs unchanged.
	Forward(c *Context, in []Mat) Mat
	// Backward adds to the gradients of the op's weights and returns those of its
	// inputs, from c.Keep and sharing no memory. It owns dOut, so it may overwrite
	// and return that too. A loss gets no dOut: its gradient is 1.
	Backward(c *Context, in []Mat, out, dOut Mat) []Mat
}

// A Context is what an op runs with.
type Context struct {
	*kernel.Engine
	// Keep lasts until the graph runs again. The engine's Temp lasts until the op returns.
	Keep *kernel.Arena

	training bool
	seed     uint32 // of the current op's dropout, the same in both passes
}

// saved is for what only the backward pass reads again, so outside training it soon leaves the cache free.
func (c *Context) saved(rows, cols int) Mat {
	if c.training {
		return c.Keep.New(rows, cols)
	}
	return c.Temp.New(rows, cols)
}

// drop applies the current op's dropout, which does nothing outside training.
func (c *Context) drop(y, x Mat, rate float32) {
	if c.training && rate > 0 {
		c.Dropout(y, x, rate, c.seed)
	} else if &y.Data[0] != &x.Data[0] {
		c.Copy(y, x)
	}
}

// A Node is the result of an op.
type Node struct {
	graph  *Graph
	id     int
	op     Op
	inputs []*Node

	in    []Mat
	out   Mat
	grads []Mat
}

// Value returns the node's value from the last run of its graph, on the graph's engine.
func (n *Node) Value() Mat { return n.out }

// A Graph is a computation that Gorgonia differentiates and runs.
type Graph struct {
	context Context
	nodes   []*Node
	losses  []*Node
	seed    uint64
	machine gorgonia.VM
}

// NewGraph returns an empty graph.
func NewGraph(e *kernel.Engine) *Graph {
	return &Graph{context: Context{Engine: e, Keep: e.NewArena()}}
}

// Apply adds an op. An input from another graph is a constant: its latest value is
// used, and no gradient reaches it.
func (g *Graph) Apply(op Op, inputs ...*Node) *Node {
	n := &Node{graph: g, id: len(g.nodes), op: op, inputs: inputs}
	g.nodes = append(g.nodes, n)
	return n
}

// Minimize adds a loss, a column of terms, to the graph's cost. In a graph with a cost,
// every node must lead to a loss, and dropout is on.
func (g *Graph) Minimize(loss *Node) {
	g.losses = append(g.losses, loss)
	g.context.training = true
}

// Cost returns the sum of the losses in the last run.
func (g *Graph) Cost() (sum float64) {
	for _, loss := range g.losses {
		terms := g.context.Fetch(loss.out)
		for i := range terms.Rows {
			sum += float64(terms.Row(i)[0])
		}
	}
	return sum
}

// Seed fixes the dropout masks of later runs.
func (g *Graph) Seed(seed uint64) { g.seed = seed }

// Run computes every node and, if there is a cost, adds its gradient to the weights'.
func (g *Graph) Run() error {
	if len(g.nodes) == 0 {
		return nil
	}
	if g.machine == nil {
		if err := g.compile(); err != nil {
			return fmt.Errorf("compiling the graph: %w", err)
		}
	}
	g.context.Keep.Reset()
	g.machine.Reset()
	return g.machine.RunAll()
}

// Loss runs a graph that has a cost, with the dropout masks of a seed, and returns that cost.
func (g *Graph) Loss(seed uint64) (float64, error) {
	g.Seed(seed)
	if err := g.Run(); err != nil {
		return 0, err
	}
	return g.Cost(), nil
}

// enter readies the context for either pass of n.
func (g *Graph) enter(n *Node) *Context {
	g.context.Temp.Reset()
	g.context.seed = uint32(rand.NewPCG(g.seed, uint64(n.id)).Uint64())
	return &g.context
}

// compiling serialises the building of graphs, which touches Gorgonia's globals.
var compiling sync.Mutex

func (g *Graph) compile() error {
	compiling.Lock()
	defer compiling.Unlock()
	expression := gorgonia.NewGraph()
	input := func(name string, id int) *gorgonia.Node {
		return gorgonia.NewMatrix(expression, gorgonia.Float32, gorgonia.WithName(fmt.Sprint(name, id)), gorgonia.WithValue(placeholder()))
	}

	// Each op's weights are one input node. Their gradient is the backward op, which
	// adds to them in place, where Gorgonia would make a full copy for each use.
	var weights, results gorgonia.Nodes
	for _, n := range g.nodes {
		weights = append(weights, input("weights", n.id))
		children := gorgonia.Nodes{weights[n.id]}
		for _, in := range n.inputs {
			if in.graph == g {
				children = append(children, results[in.id])
			}
		}
		result, err := gorgonia.ApplyOp(forwardOp(n, len(children)), children...)
		if err != nil {
			return err
		}
		results = append(results, result)
	}

	if len(g.losses) > 0 {
		var losses, ones gorgonia.Nodes
		for _, loss := range g.losses {
			losses, ones = append(losses, results[loss.id]), append(ones, input("one", loss.id))
		}
		if _, err := gorgonia.Backpropagate(losses, ones, weights); err != nil {
			return err
		}
	}

	seen := map[uint32]bool{}
	for _, n := range expression.AllNodes() {
		if seen[n.Hashcode()] {
			return errors.New("two nodes have one hash, so Gorgonia would merge them")
		}
		seen[n.Hashcode()] = true
	}
	g.machine = gorgonia.NewTapeMachine(expression, gorgonia.WithEngine(adder{engine: g.context.Engine}))
	// The machine's finalizer only serves CUDA. Our ops point back to the machine, and a
	// cycle with a finalizer is never collected, so every model would stay in memory.
	runtime.SetFinalizer(g.machine, nil)
	return nil
}
