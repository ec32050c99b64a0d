package models

import (
	"iter"
	"math"

	"github.com/ctrltext/ctrltext/nn"
)

// gateOp splits the probability of each step as Eq. 1 does. From the gate's logit
// and the pointer pₓ it makes the row
//
//	g, (1 − g)·pₓ[0], (1 − g)·pₓ[1], …
type gateOp struct{ batch *Batch }

// steps yields each of the decoder's rows with its example.
func (b *Batch) steps() iter.Seq2[int, int] {
	return func(yield func(row, example int) bool) {
		for example, span := range b.Inputs.Spans {
			for i := range span.Len {
				if !yield(span.Start+i, example) {
					return
				}
			}
		}
	}
}

// shares returns g and 1 − g, each precise when it is small.
func shares(logit float32) (generate, copying float32) {
	odds := math.Exp(float64(min(max(logit, -40), 40)))
	return float32(odds / (1 + odds)), float32(1 / (1 + odds))
}

func (o gateOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	logits, pointer := in[0], in[1]
	gated := c.Keep.Zeros(pointer.Rows, 1+pointer.Cols)
	for row, example := range o.batch.steps() {
		out := gated.Row(row)
		generate, copying := shares(logits.Data[row])
		out[0] = generate
		for j := range o.batch.copyable.Spans[example].Len {
			out[1+j] = copying * pointer.Row(row)[j]
		}
	}
	return gated
}

func (o gateOp) Backward(c *nn.Context, in []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	logits, pointer := in[0], in[1]
	dLogits, dPointer := c.Keep.New(logits.Rows, 1), c.Keep.New(pointer.Rows, pointer.Cols)
	for row, example := range o.batch.steps() {
		d := dOut.Row(row)
		generate, copying := shares(logits.Data[row])
		dGenerate := d[0]
		for j := range o.batch.copyable.Spans[example].Len {
			dGenerate -= d[1+j] * pointer.Row(row)[j]
			dPointer.Row(row)[j] = d[1+j] * copying
		}
		dLogits.Data[row] = dGenerate * generate * copying
	}
	return []nn.Mat{dLogits, dPointer}
}

// split reads a row of gateOp's result: it returns g, and the chance of copying
// word from any of the tuples that hold it. Without a copy path, gated is the zero Mat.
func (b *Batch) split(gated nn.Mat, row, example, word int) (generate, copied float32) {
	if gated.Data == nil {
		return 1, 0
	}
	for j, value := range b.copyable.Sequence(example) {
		if value == word {
			copied += gated.Row(row)[1+j]
		}
	}
	return gated.Row(row)[0], copied
}
