package nn

import "github.com/ctrltext/ctrltext/nn/kernel"

// lossRows is how many rows of logits exist at once on a CPU. A vocabulary's worth for
// each token of a batch would not stay in cache.
const lossRows = 256

// crossEntropy runs both passes of a softmax over d's outputs, for an op that is a
// loss. The arguments are those of kernel.Classes.CrossEntropyGrad. It adds to the
// gradients of d's weights, and overwrites x with its own gradient.
func (d *Dense) crossEntropy(c *Context, x, terms Mat, targets []int, banned [][]int) {
	const line = 16 // rows that start on a cache line are quicker
	most := lossRows * c.Breadth()
	buffer := c.Temp.New(min(most, x.Rows), (d.Outputs()+line-1)/line*line).Columns(0, d.Outputs())
	for start := 0; start < x.Rows; start += most {
		n := min(most, x.Rows-start)
		rows := x.Slice(start, n)
		logits := d.Map(c, buffer.Slice(0, n), rows)
		c.CrossEntropyGrad(logits, terms.Slice(start, n), targets[start:start+n], banned[start:start+n])
		d.backward(c, rows, rows, logits)
	}
}

// Labels are the right classes of some rows, and the weight of each in the loss.
type Labels struct {
	Classes []int
	Weights []float32
}

// Reset empties the labels.
func (l *Labels) Reset() { l.Classes, l.Weights = l.Classes[:0], l.Weights[:0] }

// Add labels the next row.
func (l *Labels) Add(class int, weight float32) {
	l.Classes, l.Weights = append(l.Classes, class), append(l.Weights, weight)
}

// Loss is the weighted cross-entropy of classifying each row of x by d.
func (d *Dense) Loss(g *Graph, x *Node, labels *Labels) *Node {
	return g.Apply(&lossOp{dense: d, labels: labels}, x)
}

type lossOp struct {
	dense  *Dense
	labels *Labels
	dx     Mat
}

func (o *lossOp) Forward(c *Context, in []Mat) Mat {
	o.dx = c.Keep.New(in[0].Rows, in[0].Cols)
	c.Copy(o.dx, in[0])
	terms := c.Keep.New(o.dx.Rows, 1)
	c.Upload(terms, kernel.Column(o.labels.Weights[:terms.Rows]))
	o.dense.crossEntropy(c, o.dx, terms, o.labels.Classes, make([][]int, terms.Rows))
	return terms
}

func (o *lossOp) Backward(*Context, []Mat, Mat, Mat) []Mat { return []Mat{o.dx} }
