package formal

import (
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// headOp keeps as many rows as some tokens have.
type headOp struct{ tokens *nn.Tokens }

func (o headOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	y := c.Keep.New(len(o.tokens.IDs), in[0].Cols)
	c.Copy(y, in[0].Slice(0, y.Rows))
	return y
}

func (headOp) Backward(c *nn.Context, in []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	dx := c.Keep.Zeros(in[0].Rows, in[0].Cols)
	c.Copy(dx.Slice(0, dOut.Rows), dOut)
	return []nn.Mat{dx}
}

// softWordOp lets gradients pass from the predictor to the decoder. From the logits of
// the generator and the gate, both over the temperature, it makes
//
//	g·Σ softmax(logits)ᵥ·E[v] + (1 − g)·E[x]
//
// where E is the predictor's embedding, and x the word of X at the same place. Without a
// gate, g is 1.
type softWordOp struct {
	predictor *predictor
	batch     *batch
	sharpness float32

	choices           [][]kernel.Choice
	shares, generated nn.Mat
}

// softChoices is how many words count in the sum. At a low temperature the rest have no weight.
const softChoices = 8

func (o *softWordOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	table, rows := o.predictor.table, in[0].Rows
	logits := c.Temp.New(rows, in[0].Cols)
	c.Scale(logits, in[0], o.sharpness)
	o.shares, o.generated, o.choices = c.Keep.Zeros(rows, 2), c.Keep.Zeros(rows, table.Cols), nil
	if len(in) > 1 {
		gate := c.Temp.New(rows, 1)
		c.Scale(gate, in[1].Slice(0, rows), o.sharpness)
		c.Shares(o.shares, gate)
	} else {
		for row := range rows {
			o.shares.Row(row)[0] = 1
		}
	}
	var banned [][]int
	for _, target := range o.batch.targets[:rows] {
		banned, o.choices = append(banned, target.Banned), append(o.choices, make([]kernel.Choice, min(softChoices, table.Rows)))
	}
	c.Likeliest(o.choices, len(o.choices[0]), logits, banned)
	out := c.Keep.New(rows, table.Cols)
	for row, choices := range o.choices {
		generated, shares := o.generated.Row(row), o.shares.Row(row)
		for _, choice := range choices {
			for j, e := range table.Row(choice.Class) {
				generated[j] += choice.P * e
			}
		}
		for j, copied := range table.Row(o.predictor.x.IDs[row]) {
			out.Row(row)[j] = shares[0]*generated[j] + shares[1]*copied
		}
	}
	return out
}

func (o *softWordOp) Backward(c *nn.Context, in []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	dLogits, dGate := c.Keep.Zeros(in[0].Rows, in[0].Cols), c.Keep.Zeros(len(o.batch.targets), 1)
	for row, choices := range o.choices {
		// slope is the gradient of moving from the generated embedding to a word's.
		slope := func(word int) (sum float32) {
			for j, e := range o.predictor.table.Row(word) {
				sum += dOut.Row(row)[j] * (e - o.generated.Row(row)[j])
			}
			return sum * o.sharpness
		}
		shares := o.shares.Row(row)
		dGate.Data[row] = -shares[0] * shares[1] * slope(o.predictor.x.IDs[row])
		for _, choice := range choices {
			dLogits.Row(row)[choice.Class] = shares[0] * choice.P * slope(choice.Class)
		}
	}
	return []nn.Mat{dLogits, dGate}[:len(in)]
}
