package manipulation

import (
	"slices"

	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// coverageOp is the constraint of Eq. 5, that each tuple be copied once:
//
//	C = ‖ Σₜ (1 − gₜ)·pₓ − 1 ‖²
//
// The paper prints it without the gate, but pₓ alone sums to 1 at every step.
// Its input is the result of nn.Gate.
type coverageOp struct {
	batch  *Batch
	weight float32 // η
	dGated nn.Mat
}

func (o *coverageOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	b := o.batch
	_, copied := nn.SplitGated(in[0])
	// Each has a row for each example.
	excess, slopes := kernel.NewMat(len(b.Inputs.Spans), copied.Cols), kernel.NewMat(len(b.Inputs.Spans), 1)
	examples := make([]int, 0, copied.Rows) // of each step
	for example, span := range b.Inputs.Spans {
		for j := range b.copyable.Spans[example].Len {
			excess.Row(example)[j] = -1
		}
		slopes.Data[example] = 2 * o.weight * b.targets[span.Start].Weight
		examples = append(examples, slices.Repeat([]int{example}, span.Len)...)
	}
	excess = c.Put(&c.Temp, excess)
	c.ScatterAdd(excess, copied, examples)

	dExcess, losses := c.Temp.New(excess.Rows, excess.Cols), c.Keep.Zeros(excess.Rows, 1)
	c.ScaleRows(dExcess, excess, c.Put(&c.Temp, slopes))
	c.AddDots(losses, dExcess, excess, 0.5)
	o.dGated = c.Keep.Zeros(in[0].Rows, in[0].Cols)
	_, dCopied := nn.SplitGated(o.dGated)
	c.Gather(dCopied, dExcess, examples)
	return losses
}

func (o *coverageOp) Backward(*nn.Context, []nn.Mat, nn.Mat, nn.Mat) []nn.Mat {
	return []nn.Mat{o.dGated}
}
