package statistics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Level is the rate at which a test may reject a true null.
const Level = 0.05

// A Run is one seed's score on the test set, and on each of [Resample]'s.
type Run struct {
	Score     float64
	Resampled []float64
}

// An Estimate is a system's mean score, with what is known of its error.
type Estimate struct {
	Mean float64
	// SD is the sample deviation over seeds, or zero for a single run.
	SD float64

	// Rise is what longer training may yet do to Mean.
	Rise Rise

	seeds     float64
	resampled []float64 // the mean over seeds, on each bootstrap test set
	// private is the part of the variance of resampled that comes from seeds
	// erring on different sentences. SD holds that part too.
	private float64
}

// Summarize pools the runs of one system, of which there must be at least one.
func Summarize(runs []Run) Estimate {
	e := Estimate{seeds: float64(len(runs)), resampled: make([]float64, len(runs[0].Resampled))}
	scores := make([]float64, len(runs))
	for i, run := range runs {
		scores[i] = run.Score
		floats.AddScaled(e.resampled, 1/e.seeds, run.Resampled)
	}
	// A mean of equal scores would differ from them by its rounding, which could pass for a gain.
	if slices.Min(scores) == slices.Max(scores) {
		e.Mean = scores[0]
		return e
	}
	e.Mean, e.SD = stat.MeanStdDev(scores, nil)
	for _, run := range runs {
		e.private += gapVariance(run.Resampled, e.resampled) / (e.seeds * (e.seeds - 1))
	}
	return e
}

// SamplingError is the standard error of the mean that the test set's size causes.
func (e Estimate) SamplingError() float64 { return math.Sqrt(variance(e.resampled)) }

// A Difference is one system's mean score less another's.
type Difference struct {
	Change float64 `json:"change"`
	// Low and High bound a 95% interval, over both seeds and test instances.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// SeedError and SamplingError are the standard errors from each alone.
	SeedError     float64 `json:"seed_error"`
	SamplingError float64 `json:"sampling_error"`
	// P is two-sided.
	P float64 `json:"p"`
}

// Compare tests b's score less a's. Both must come from the same test set.
//
// Resampling three seeds understates their variance by a third, and percentiles
// of it reject far too often. So the seeds' variance is taken in its unbiased
// closed form, and the total is read against Student's t with Satterthwaite's
// degrees of freedom.
func Compare(a, b Estimate) Difference {
	sampling := gapVariance(b.resampled, a.resampled)
	seeds := a.seedVariance().plus(b.seedVariance())
	change, total := b.Mean-a.Mean, sharedVariance(a, b).plus(seeds)
	margin := total.margin(Level / 2)
	d := Difference{Change: change, Low: change - margin, High: change + margin, SeedError: math.Sqrt(seeds.value), SamplingError: math.Sqrt(sampling)}
	if change == 0 {
		d.P = 1
	} else if total.uncertainty > 0 {
		d.P = 2 * total.student().CDF(-math.Abs(change))
	}
	return d
}

// A spread is an estimated variance. Its uncertainty is the sum, over its parts, of each
// part's square over its degrees of freedom.
type spread struct{ value, uncertainty float64 }

func newSpread(variance, freedom float64) spread {
	if freedom <= 0 {
		return spread{}
	}
	return spread{variance, variance * variance / freedom}
}

func (s spread) plus(t spread) spread {
	return spread{s.value + t.value, s.uncertainty + t.uncertainty}
}

func (s spread) student() distuv.StudentsT {
	return distuv.StudentsT{Sigma: math.Sqrt(s.value), Nu: s.value * s.value / s.uncertainty}
}

// margin is the error that is passed, in one direction, with some chance.
func (s spread) margin(chance float64) float64 {
	if s.uncertainty == 0 {
		return 0
	}
	return s.student().Quantile(1 - chance)
}

func (e Estimate) seedVariance() spread { return newSpread(e.SD*e.SD/e.seeds, e.seeds-1) }

// sharedVariance is what the test set adds to that of a difference, however many seeds there are.
func sharedVariance(a, b Estimate) spread {
	return newSpread(max(0, gapVariance(b.resampled, a.resampled)-a.private-b.private), Resamples-1)
}

func gapVariance(a, b []float64) float64 {
	return variance(floats.SubTo(make([]float64, len(a)), a, b))
}

func variance(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return max(0, stat.Variance(values, nil))
}

// Holm adjusts p-values, so that the chance of any false rejection among them is
// at most the level that they are held to.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted := make([]float64, len(p))
	floor := 0.0
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		adjusted[i] = floor
	}
	return adjusted
}
