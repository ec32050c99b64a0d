package mueller

import (
	"math"

	"github.com/ctrltext/ctrltext/nn"
)

// given brings a matrix into a graph, and keeps its gradient.
type given struct{ value, grad nn.Mat }

func (o *given) Forward(c *nn.Context, _ []nn.Mat) nn.Mat {
	y := c.Keep.New(o.value.Rows, o.value.Cols)
	c.Copy(y, o.value)
	return y
}

func (o *given) Backward(_ *nn.Context, _ []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	o.grad = dOut
	return nil
}

func deviation(logVariance float32) float32 { return float32(math.Exp(float64(logVariance) / 2)) }

// drawOp takes μ and log σ², and returns μ + σ·noise.
type drawOp struct{ noise nn.Mat }

func (o *drawOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	z := c.Keep.New(in[0].Rows, in[0].Cols)
	for i := range z.Data {
		z.Data[i] = in[0].Data[i] + deviation(in[1].Data[i])*o.noise.Data[i]
	}
	return z
}

func (o *drawOp) Backward(c *nn.Context, in []nn.Mat, z, dOut nn.Mat) []nn.Mat {
	dLogVariance := c.Keep.New(z.Rows, z.Cols)
	for i := range dLogVariance.Data {
		dLogVariance.Data[i] = dOut.Data[i] * (z.Data[i] - in[0].Data[i]) / 2
	}
	return []nn.Mat{dOut, dLogVariance}
}

// A pairLoss sums a function of the elements of two matrices, and takes the mean over rows.
type pairLoss struct {
	// term returns the function's value and its two derivatives.
	term   func(a, b float32) (value, da, db float32)
	weight float32
	grads  []nn.Mat
}

// divergence is that of N(μ, σ²) from N(0, 1).
func divergence(mean, logVariance float32) (value, dMean, dLogVariance float32) {
	variance := deviation(2 * logVariance)
	return (mean*mean + variance - logVariance - 1) / 2, mean, (variance - 1) / 2
}

func squaredError(a, b float32) (value, da, db float32) {
	return (a - b) * (a - b), 2 * (a - b), 2 * (b - a)
}

func (o *pairLoss) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	rows, cols := in[0].Rows, in[0].Cols
	terms, weight := c.Keep.Zeros(rows, 1), o.weight/float32(rows)
	o.grads = []nn.Mat{c.Keep.New(rows, cols), c.Keep.New(rows, cols)}
	for i := range rows * cols {
		value, da, db := o.term(in[0].Data[i], in[1].Data[i])
		terms.Data[i/cols] += weight * value
		o.grads[0].Data[i], o.grads[1].Data[i] = weight*da, weight*db
	}
	return terms
}

func (o *pairLoss) Backward(*nn.Context, []nn.Mat, nn.Mat, nn.Mat) []nn.Mat { return o.grads }

// sumOp makes a loss of a column, so that its gradient can be had.
type sumOp struct{}

func (sumOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	return (&given{value: in[0]}).Forward(c, nil)
}

func (sumOp) Backward(c *nn.Context, in []nn.Mat, _, _ nn.Mat) []nn.Mat {
	ones := c.Keep.New(in[0].Rows, 1)
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	return []nn.Mat{ones}
}
