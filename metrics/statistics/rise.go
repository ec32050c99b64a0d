package statistics

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Horizon is how many times its budget a [Rise] supposes a system to be trained.
const Horizon = 3

// A Checkpoint is a dev score after some updates.
type Checkpoint struct {
	Update int
	Score  float64
}

// A Rise is how far a score would move if training went on to the [Horizon]. It is
// negative for a score that falls, and the zero value is that of a system with no curves.
type Rise struct {
	Mean float64
	// variance is that of one seed's rise, with freedom degrees for each seed.
	variance, freedom float64
	eitherWay         bool
}

// RiseOf extends each seed's curve as a line in the logarithm of the updates, fitted to the
// second half of training. Learning curves level off sooner than that, so the true rise
// lies between nothing and this one, but for the noise.
func RiseOf(curves [][]Checkpoint) Rise {
	const least = 3
	var rises, variances, freedoms []float64
	for _, curve := range curves {
		var x, y []float64
		for i, c := range curve {
			if c.Update > 0 && (2*c.Update >= curve[len(curve)-1].Update || len(curve)-i <= least) {
				x, y = append(x, math.Log(float64(c.Update))/math.Log(Horizon)), append(y, c.Score)
			}
		}
		if variance(x) == 0 {
			continue
		}
		start, slope := stat.LinearRegression(x, y, nil, false)
		squares, n := 0.0, float64(len(x))
		for i := range x {
			residual := y[i] - start - slope*x[i]
			squares += residual * residual
		}
		rises, variances, freedoms = append(rises, slope), append(variances, squares/max(n-2, 1)/((n-1)*variance(x))), append(freedoms, n-2)
	}
	if rises == nil {
		return Rise{}
	}
	r := Rise{Mean: stat.Mean(rises, nil), variance: stat.Mean(variances, nil), freedom: stat.Mean(freedoms, nil)}
	// Neighbouring checkpoints err alike, which only the spread between seeds shows.
	if seeds := float64(len(rises)); variance(rises) > r.variance {
		r.variance, r.freedom = variance(rises), (seeds-1)/seeds
	}
	return r
}

// EitherWay returns the rise of a score that moves some factor as far, in a direction that is not known.
func (r Rise) EitherWay(factor float64) Rise {
	if r == (Rise{}) {
		return r
	}
	return Rise{math.Abs(r.Mean * factor), r.variance * factor * factor, r.freedom, true}
}

// reach is how far down and up the score may go: all the way along its trend, or none of it.
func (r Rise) reach() (down, up float64) {
	if r.eitherWay {
		return r.Mean, r.Mean
	}
	return max(-r.Mean, 0), max(r.Mean, 0)
}

// spread is that of the mean rise. All seeds share one dev sample, so past a few, more of them tell little.
func (r Rise) spread(seeds float64) spread {
	return newSpread(r.variance/min(seeds, UsualSeeds), r.freedom*seeds)
}

// IsEitherWay says that Mean is only how far the score may move.
func (r Rise) IsEitherWay() bool { return r.eitherWay }

// Bounds holds, with 95% confidence, the line's rise for the mean of some seeds.
func (r Rise) Bounds(seeds int) (low, high float64) {
	margin := r.spread(float64(seeds)).margin(Level / 2)
	return r.Mean - margin, r.Mean + margin
}
