// Package statistics tells a real difference between two systems from the luck
// of their seeds and of the test set.
//
// [Resample] scores one run on many bootstrap test sets, which are the same for
// every run. [Compare] then pairs the results of any two systems, and [Holm]
// corrects for asking several questions. A [Question] gives a claim its verdict.
package statistics

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Resamples is the number of bootstrap test sets. Logs keep their scores, so runs
// pair only as long as this number and the draws stay as they are.
const Resamples = 1000

// Resample sums statistics over each bootstrap test set. Each row is a unit that is drawn
// whole, such as all the sentences about one record. The draws depend on their number alone.
func Resample(stats [][]float64) (sums [][]float64) {
	if len(stats) == 0 {
		return nil
	}
	columns := make([][]float64, len(stats[0]))
	for j := range columns {
		columns[j] = make([]float64, len(stats))
		for i, sentence := range stats {
			columns[j][i] = sentence[j]
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	times := make([]float64, len(stats)) // that each sentence is drawn
	sums = make([][]float64, Resamples)
	for b := range sums {
		clear(times)
		for range times {
			times[random.IntN(len(times))]++
		}
		for _, column := range columns {
			sums[b] = append(sums[b], floats.Dot(times, column))
		}
	}
	return sums
}
