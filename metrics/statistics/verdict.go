package statistics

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

func (q Question) with(seeds float64, total spread) Answer {
	a, b := q.Than, q.Better
	for _, e := range []*Estimate{&a, &b} {
		if e.seeds > 1 {
			e.seeds = max(e.seeds, seeds)
		}
		total = total.plus(e.seedVariance()).plus(e.Rise.spread(e.seeds))
	}
	aDown, aUp := a.Rise.reach()
	bDown, bUp := b.Rise.reach()
	least, most := b.Mean-a.Mean-bDown-aUp, b.Mean-a.Mean+bUp+aDown
	if q.LowerIsBetter {
		least, most = -most, -least
	}
	// A claim needs every comparison to be supported, but any one can sink it. So only the
	// bound that sinks it is corrected for their number.
	chance := chanceAt(max(a.seeds, b.seeds))
	sinking := chance / float64(max(q.Among, 1))
	if q.Same {
		chance, sinking = sinking/2, sinking/2
	}
	least, most = least-total.margin(chance), most+total.margin(sinking)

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

// chanceAt is how often a bound may be wrong at some number of seeds. Looks that lie close
// together mostly err together, so these come to less than the [Level] in all.
func chanceAt(seeds float64) float64 {
	if seeds == UsualSeeds || seeds == 1 {
		return Level / 2
	}
	return Level / 5 * min(1, UsualSeeds/seeds)
}
