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

func (e *processor) CrossEntropyGrad(logits, terms Mat, targets []int, banned [][]int) {
	terms.MustBe(logits.Rows, terms.Cols)
	e.rows(func(i int) {
		row, target := logits.Row(i), targets[i]
		if target >= len(row) {
			settle(terms.Row(i), 0)
			clear(row)
			return
		}
		ban(row, banned[i])
		top := e.routines.largest(row)
		p := math.Exp(float64(row[target] - top))
		sum := e.routines.expSum(row, top)
		weight := settle(terms.Row(i), p/float64(sum))
		e.routines.scale(row, row, weight/sum)
		row[target] -= weight
	}, logits)
}

// settle replaces a row of terms, and returns the weight of −log p that has the
// same gradient as their loss. The small constants keep that loss finite.
func settle(terms []float32, p float64) float32 {
	weight := float64(terms[0])
	if len(terms) == 1 {
		terms[0] = float32(-weight * math.Log(p+1e-30))
		return float32(weight)
	}
	share := float64(terms[1])
	mixed := share*p + float64(terms[2]) + 1e-20
	terms[0], terms[1], terms[2] = float32(-weight*math.Log(mixed)), float32(-weight*p/mixed), float32(-weight/mixed)
	return float32(weight * share * p / mixed)
}

func (e *processor) Likeliest(choices [][]Choice, n int, logits Mat, banned [][]int) {
	e.rows(func(i int) {
		row, top, asked := logits.Row(i), choices[i][:n], choices[i][n:]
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
		total := e.routines.expSum(row, shift)
		for k := range top {
			top[k].P = exp(top[k].P-shift) / total
		}
		for k, c := range asked {
			if asked[k].P = 0; c.Class < len(row) {
				asked[k].P = row[c.Class] / total
			}
		}
	}, logits)
}
