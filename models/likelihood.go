package models

import (
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/nn"
)

// likelihoodOp is the loss −log p(target) of Eq. 2 and 3, under the mixture of Eq. 1:
//
//	p = g·p_V + (1 − g)·pₓ
//
// Its inputs are the decoder's states and, if the model copies, gateOp's result.
type likelihoodOp struct {
	batch *Batch
	grads []nn.Mat
}

// leastProbability keeps the loss finite for a word that can be neither generated
// nor copied, as under MaskAll.
const leastProbability = 1e-20

func (o *likelihoodOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	b, states := o.batch, in[0]
	var gated, dGated nn.Mat
	o.grads = []nn.Mat{c.Keep.Zeros(states.Rows, states.Cols)}
	if len(in) > 1 {
		gated, dGated = in[1], c.Keep.Zeros(in[1].Rows, in[1].Cols)
		o.grads = append(o.grads, dGated)
	}

	// settle scores a row from p_V(target), and returns the generator's share of its loss.
	terms := make([]float64, states.Rows)
	settle := func(row, example int, generated float64) float32 {
		generate, copied := b.split(gated, row, example, b.targets[row])
		p, weight := float64(generate)*generated+float64(copied)+leastProbability, float64(b.weights[example])
		terms[row] = -weight * math.Log(p)
		if dGated.Data != nil {
			dGated.Row(row)[0] = float32(-weight * generated / p)
			for j, value := range b.copyable.Sequence(example) {
				if value == b.targets[row] {
					dGated.Row(row)[1+j] = float32(-weight / p)
				}
			}
		}
		return float32(weight * float64(generate) * generated / p)
	}

	// A masked target has p_V = 0, so its row needs no logits, which are most of the work.
	var rows, examples, targets []int
	var banned [][]int
	for row, example := range b.steps() {
		switch target := b.targets[row]; {
		case b.weights[example] == 0:
		case target >= b.model.generator.Outputs() || slices.Contains(b.banned[example], target):
			settle(row, example, 0)
		default:
			rows, examples = append(rows, row), append(examples, example)
			targets, banned = append(targets, target), append(banned, b.banned[example])
		}
	}
	generating := c.Temp.New(len(rows), states.Cols)
	c.Gather(generating, states, rows)
	b.model.generator.CrossEntropy(c, generating, targets, banned, func(i int, p float64) float32 {
		return settle(rows[i], examples[i], p)
	})
	c.ScatterAdd(o.grads[0], generating, rows)
	return nn.Total(c, terms)
}

func (o *likelihoodOp) Backward(*nn.Context, []nn.Mat, nn.Mat, nn.Mat) []nn.Mat { return o.grads }
