package experiments

// Percent is 0 where there is nothing to count.
func Percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * (part / whole)
}

// Sum adds up the statistics of one or more verdicts, which all have as many.
func Sum(verdicts []Verdict) []float64 {
	sum := make([]float64, len(verdicts[0].Stats))
	for _, v := range verdicts {
		for i, stat := range v.Stats {
			sum[i] += stat
		}
	}
	return sum
}
