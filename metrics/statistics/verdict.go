package statistics

import (
	"math"
)

// A Verdict is what the results say of a claim.
type Verdict string

// The verdicts. All but the third are firm.
const (
	Contradicted Verdict = "contradicted"
	NoEffect     Verdict = "no effect"
	Inconclusive Verdict = "inconclusive"
	Supported    Verdict = "supported"
)

// Verdicts lists them from the worst, which a claim takes from its comparisons.
var Verdicts = []Verdict{Contradicted, NoEffect, Inconclusive, Supported}

const (
	// UsualSeeds is the number of seeds at which a firm verdict may err at half the [Level]. The other
	// half is spent on looking again after each seed that is added.
	UsualSeeds = 3
	// MostSeeds is the most that a comparison is told to get.
	MostSeeds = 30
)

// A Question is one comparison of a claim: does Better beat Than?
type Question struct {
	Than, Better  Estimate
	LowerIsBetter bool
	// Margin is the least gain that would matter. At 0 any would, so there is no verdict of no effect.
	Margin float64
	// Same asks instead whether the two are alike: it is supported by no effect either way, and contradicted by any.
	Same bool
	// Among counts the comparisons of the claim.
	Among int
}

// An Answer is a verdict, with the bounds on the change from which it is read.
type Answer struct {
	Verdict   Verdict
	Low, High float64
}

// Answer allows for the seeds, the test set and unfinished learning.
func (q Question) Answer() Answer { return q.with(0, sharedVariance(q.Than, q.Better)) }

// Foresee returns what the answer would be if each random system had at least some seeds, and
// its mean and spread stayed as they are.
func (q Question) Foresee() func(seeds int) Answer {
	shared := sharedVariance(q.Than, q.Better)
	return func(seeds int) Answer { return q.with(float64(seeds), shared) }
}

func (q Question) with(seeds float64, shared spread) Answer {
	a, b, training := q.Than, q.Better, spread{}
	for _, e := range []*Estimate{&a, &b} {
		if e.seeds > 1 {
			e.seeds = max(e.seeds, seeds)
		}
		training = training.plus(e.seedVariance()).plus(e.Rise.spread(e.seeds))
	}
	aDown, aUp := a.Rise.reach()
	bDown, bUp := b.Rise.reach()
	least, most := b.Mean-a.Mean-bDown-aUp, b.Mean-a.Mean+bUp+aDown
	if q.LowerIsBetter {
		least, most = -most, -least
	}
	// A claim needs every comparison to be supported, but any one can sink it. So only the
	// bound that sinks it is corrected for their number.
	supporting, sinking := Level/2, Level/2/float64(max(q.Among, 1))
	if q.Same {
		supporting, sinking = sinking/2, sinking/2
	}
	// The two sources get their own margins (Banerjee, 1960). Pooled, seeds that lie close by luck would
	// borrow the test set's degrees of freedom. And only the seeds differ from one look to the next.
	margin := func(chance float64) float64 {
		return math.Hypot(shared.margin(chance), training.margin(chance*priceOfLooking(max(a.seeds, b.seeds))))
	}
	least, most = least-margin(supporting), most+margin(sinking)

	answer := Answer{Inconclusive, least, most}
	switch {
	case q.Same && (least > 0 || most < 0):
		answer.Verdict = Contradicted
	case q.Same:
		if max(-least, most) < q.Margin {
			answer.Verdict = Supported
		}
	case least > 0:
		answer.Verdict = Supported
	case most < 0:
		answer.Verdict = Contradicted
	case most < q.Margin:
		answer.Verdict = NoEffect
	}
	if q.LowerIsBetter {
		answer.Low, answer.High = -most, -least
	}
	return answer
}

// priceOfLooking scales the chance that a bound may be wrong at some number of seeds. Looks that
// lie close together mostly err together, so all those at other numbers err less than the usual one.
func priceOfLooking(seeds float64) float64 {
	switch seeds {
	case 1, UsualSeeds:
		return 1
	case 2:
		return 0.1
	}
	return 0.4 * UsualSeeds / seeds
}
