package models

import "github.com/ctrltext/ctrltext/nn"

// coverageOp is the constraint of Eq. 5, that each tuple be copied once:
//
//	C = ‖ Σₜ (1 − gₜ)·pₓ − 1 ‖²
//
// The paper prints it without the gate, but pₓ alone sums to 1 at every step.
// Its input is gateOp's result.
type coverageOp struct {
	batch  *Batch
	weight float32 // η
	dGated nn.Mat
}

func (o *coverageOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	b := o.batch
	o.dGated = c.Keep.Zeros(in[0].Rows, in[0].Cols)
	var terms []float64
	for example, span := range b.Inputs.Spans {
		gated, dGated, weight := in[0].Of(span), o.dGated.Of(span), o.weight*b.weights[example]
		for j := range b.copyable.Spans[example].Len {
			excess := float32(-1)
			for t := range span.Len {
				excess += gated.Row(t)[1+j]
			}
			terms = append(terms, float64(weight*excess*excess))
			for t := range span.Len {
				dGated.Row(t)[1+j] = 2 * weight * excess
			}
		}
	}
	return nn.Total(c, terms)
}

func (o *coverageOp) Backward(*nn.Context, []nn.Mat, nn.Mat, nn.Mat) []nn.Mat {
	return []nn.Mat{o.dGated}
}
