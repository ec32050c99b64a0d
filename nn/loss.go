package nn

import "math"

// lossRows is how many rows of logits exist at once. A vocabulary's worth for each
// token of a batch would not stay in cache.
const lossRows = 256

// CrossEntropy runs both passes of a softmax over d's outputs, for an op that is a
// loss. The arguments are those of kernel.Engine.CrossEntropyGrad. It adds to the
// gradients of d's weights, and overwrites x with its own gradient.
func (d *Dense) CrossEntropy(c *Context, x Mat, targets []int, banned [][]int, weigh func(i int, p float64) float32) {
	const line = 16 // rows that start on a cache line are quicker
	buffer := c.Temp.New(min(lossRows, x.Rows), (d.Outputs()+line-1)/line*line).Columns(0, d.Outputs())
	for start := 0; start < x.Rows; start += lossRows {
		rows := x.Slice(start, min(lossRows, x.Rows-start))
		logits := d.Map(c, buffer.Slice(0, rows.Rows), rows)
		c.CrossEntropyGrad(logits, targets[start:], banned[start:], func(i int, p float64) float32 { return weigh(start+i, p) })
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
	terms := make([]float64, o.dx.Rows)
	o.dense.CrossEntropy(c, o.dx, o.labels.Classes, make([][]int, len(terms)), func(i int, p float64) float32 {
		terms[i] = -float64(o.labels.Weights[i]) * math.Log(p+1e-30)
		return o.labels.Weights[i]
	})
	return Total(c, terms)
}

func (o *lossOp) Backward(*Context, []Mat, Mat, Mat) []Mat { return []Mat{o.dx} }

// Total returns the sum of terms as the value of a loss.
func Total(c *Context, terms []float64) Mat {
	var sum float64
	for _, term := range terms {
		sum += term
	}
	total := c.Keep.New(1, 1)
	total.Data[0] = float32(sum)
	return total
}
