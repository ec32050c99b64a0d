package statistics

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// MeanInterval is Student's 95% interval for the mean of two or more values.
func MeanInterval(values []float64) (low, high float64) {
	n := float64(len(values))
	mean, sd := stat.MeanStdDev(values, nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-Level/2) * stat.StdErr(sd, n)
	return mean - margin, mean + margin
}

// ShareInterval is Wilson's 95% interval for a share, from 0 to 1, of n cases.
func ShareInterval(share float64, n int) (low, high float64) {
	z := distuv.UnitNormal.Quantile(1 - Level/2)
	k := z * z / float64(n)
	centre, margin := share+k/2, math.Sqrt(k*share*(1-share)+k*k/4)
	return max(0, (centre-margin)/(1+k)), min(1, (centre+margin)/(1+k))
}

// SignTest is the exact two-sided p of so uneven a split, were wins and losses
// equally likely.
func SignTest(wins, losses int) float64 {
	return min(1, 2*distuv.Binomial{N: float64(wins + losses), P: 0.5}.CDF(float64(min(wins, losses))))
}
