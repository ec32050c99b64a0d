package judge

import "github.com/ctrltext/ctrltext/experiments"

// Percent is 0 where there is nothing to count.
func Percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * (part / whole)
}

// Sum adds up the statistics of one or more verdicts.
func Sum(verdicts []experiments.Verdict) []float64 {
	sum := make([]float64, len(verdicts[0].Stats))
	for _, v := range verdicts {
		for i, stat := range v.Stats {
			sum[i] += stat
		}
	}
	return sum
}

// InChunks covers n outputs a few at a time, so that their cases take little memory
// and other runs get their turn at the Reader.
func InChunks(n int, do func(start, end int) error) error {
	const size = 128
	for start := 0; start < n; start += size {
		if err := do(start, min(start+size, n)); err != nil {
			return err
		}
	}
	return nil
}
