package kernel

import "math"

// Impossible is a logit, or an entry of an attention mask, that gets no probability.
const Impossible = -1e30

// A Choice is a class and its probability.
type Choice struct {
	Class int
	P     float32
}

func ban(logits []float32, classes []int) {
	for _, class := range classes {
		logits[class] = Impossible
	}
}

// CrossEntropyGrad takes the softmax of each row of logits, less the classes
// banned[i], and passes the probability p of targets[i] to weigh. It replaces the
// row with the gradient of -weigh(i, p)·log p, the weight being held constant.
// Several threads may call weigh.
func (e *Engine) CrossEntropyGrad(logits Mat, targets []int, banned [][]int, weigh func(i int, p float64) float32) {
	e.rows(func(i int) {
		row, target := logits.Row(i), targets[i]
		ban(row, banned[i])
		top := e.routines.largest(row)
		p := math.Exp(float64(row[target] - top))
		sum := e.routines.expSum(row, top)
		weight := weigh(i, p/float64(sum))
		e.routines.scale(row, row, weight/sum)
		row[target] -= weight
	}, logits)
}

// Likeliest takes the softmax of each row of logits, less the classes banned[i],
// and fills best[i] with the likeliest classes, best first. Row i of logits is left
// proportional to the probabilities, and totals[i] is its sum.
func (e *Engine) Likeliest(best [][]Choice, totals []float32, logits Mat, banned [][]int) {
	e.rows(func(i int) {
		row, top := logits.Row(i), best[i]
		ban(row, banned[i])
		for k := range top {
			top[k] = Choice{P: -math.MaxFloat32}
		}
		last := len(top) - 1
		for class := 0; ; class++ {
			if class += e.routines.firstAbove(row[class:], top[last].P); class == len(row) {
				break
			}
			k := last
			for ; k > 0 && top[k-1].P < row[class]; k-- {
				top[k] = top[k-1]
			}
			top[k] = Choice{class, row[class]}
		}
		shift := top[0].P
		totals[i] = e.routines.expSum(row, shift)
		for k := range top {
			top[k].P = exp(top[k].P-shift) / totals[i]
		}
	}, logits)
}
