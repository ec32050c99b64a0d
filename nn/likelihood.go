package nn

import (
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Target is what one row of a decoder should write.
type Target struct {
	// Word may lie past the generator's outputs, and can then only be copied.
	Word   int
	Weight float32
	// Banned words cannot be generated.
	Banned []int
	// Copyable is the word at each place that the pointer can choose.
	Copyable []int
}

// Likelihood is the loss −log p(target) of Eq. 2 and 3, under the mixture of Eq. 1:
//
//	p = g·p_V + (1 − g)·pₓ
//
// d is the generator, and gated the result of Gate, or nil if nothing is copied.
func (d *Dense) Likelihood(g *Graph, states, gated *Node, targets *[]Target) *Node {
	op := &likelihoodOp{generator: d, targets: targets}
	if gated == nil {
		return g.Apply(op, states)
	}
	return g.Apply(op, states, gated)
}

type likelihoodOp struct {
	generator *Dense
	targets   *[]Target
	grads     []Mat
}

func (o *likelihoodOp) Forward(c *Context, in []Mat) Mat {
	states, targets := in[0], *o.targets
	// The columns are the weight, g, and the chance of copying the target.
	terms := kernel.NewMat(len(targets), 3)
	for row, t := range targets {
		copy(terms.Row(row), []float32{t.Weight, 1})
	}
	terms = c.Put(&c.Temp, terms)
	var matches Mat
	if len(in) > 1 {
		generate, copied := SplitGated(in[1])
		matches = c.Put(&c.Temp, matching(targets, copied.Cols))
		c.Copy(terms.Columns(1, 1), generate)
		c.AddDots(terms.Columns(2, 1), copied, matches, 1)
	}

	o.grads = []Mat{c.Keep.Zeros(states.Rows, states.Cols)}
	terms = o.score(c, states, terms)

	if len(in) > 1 {
		dGated := c.Keep.New(in[1].Rows, in[1].Cols)
		dGenerate, dCopied := SplitGated(dGated)
		c.Copy(dGenerate, terms.Columns(1, 1))
		c.ScaleRows(dCopied, matches, terms.Columns(2, 1))
		o.grads = append(o.grads, dGated)
	}
	losses := c.Keep.New(terms.Rows, 1)
	c.Copy(losses, terms.Columns(0, 1))
	return losses
}

// matching has a 1 at each place from which a row's target can be copied.
func matching(targets []Target, places int) Mat {
	matches := kernel.NewMat(len(targets), places)
	for row, t := range targets {
		for place, word := range t.Copyable {
			if word == t.Word {
				matches.Row(row)[place] = 1
			}
		}
	}
	return matches
}

// score returns what CrossEntropyGrad makes of terms, and sets the states' gradient.
func (o *likelihoodOp) score(c *Context, states, terms Mat) Mat {
	// A masked target has p_V = 0, so its row needs no logits, which are most of the work.
	var generated, masked, words []int
	var banned [][]int
	for row, t := range *o.targets {
		if t.Weight == 0 || t.Word >= o.generator.Outputs() || slices.Contains(t.Banned, t.Word) {
			masked = append(masked, row)
		} else {
			generated, words, banned = append(generated, row), append(words, t.Word), append(banned, t.Banned)
		}
	}
	order := slices.Concat(generated, masked)
	x, sorted := gathered(c, &c.Temp, states, generated), gathered(c, &c.Temp, terms, order)
	o.generator.crossEntropy(c, x, sorted.Slice(0, x.Rows), words, banned)
	c.CrossEntropyGrad(Mat{Rows: len(masked)}, sorted.Slice(x.Rows, len(masked)), make([]int, len(masked)), make([][]int, len(masked)))
	c.ScatterAdd(o.grads[0], x, generated)
	c.Clear(terms)
	c.ScatterAdd(terms, sorted, order)
	return terms
}

func (o *likelihoodOp) Backward(*Context, []Mat, Mat, Mat) []Mat { return o.grads }
