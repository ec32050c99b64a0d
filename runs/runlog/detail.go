package runlog

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/significance"
)

// A Detail is a run's score on other sets of sentences than the whole test split.
// It is worked out when the run is scored, since only the metric knows how
// statistics make a score, and so that reports have little left to compute.
type Detail struct {
	Signature string
	// Resampled has the score on each of [significance.Resample]'s test sets.
	Resampled []float64
	Slices    []Slice
}

// A fullDetail adds the score on each sentence alone, which is read only on request.
type fullDetail struct {
	Detail
	Sentences []float64
}

// A Slice is the score on the Size instances whose trait has a value.
type Slice struct {
	Trait Trait   `json:"trait"`
	Value int     `json:"value"`
	Size  int     `json:"size"`
	Score float64 `json:"score"`
}

// A Trait is a count that makes an instance easier or harder.
type Trait string

// The traits that scores are sliced by.
const (
	RecordLength  Trait = "record_length"
	UnsharedTypes Trait = "unshared_types" // in just one of x and x′
)

// Traits lists the traits.
var Traits = []Trait{RecordLength, UnsharedTypes}

func (t Trait) of(in corpus.Instance) int {
	if t == RecordLength {
		return len(in.Record)
	}
	sides := map[string]int{}
	for side, record := range []corpus.Record{in.Record, in.ReferenceRecord} {
		for _, tuple := range record {
			sides[tuple.Type] |= 1 << side
		}
	}
	maps.DeleteFunc(sides, func(_ string, bits int) bool { return bits == 0b11 })
	return len(sides)
}

// Detailed adds the details of each of a metric's scores on the test split.
func (a Assessment) Detailed(scores []experiments.Score, test []corpus.Instance) Assessment {
	stats := a.stats()
	resampled := significance.Resample(stats)
	groups, sums := slice(stats, test)
	a.details = map[string]fullDetail{}
	for _, score := range scores {
		d := fullDetail{Detail{Resampled: a.values(score, resampled), Slices: slices.Clone(groups)}, a.values(score, stats)}
		for i, value := range a.values(score, sums) {
			d.Slices[i].Score = value
		}
		a.details[score.Name] = d
	}
	return a
}

func (a Assessment) stats() [][]float64 {
	stats := make([][]float64, len(a.Verdicts))
	for i, v := range a.Verdicts {
		stats[i] = v.Stats
	}
	return stats
}

// values lets the whole split's score stand in where a plugin's is undefined, as a
// ratio is on a sentence with nothing to count.
func (a Assessment) values(score experiments.Score, sums [][]float64) []float64 {
	values := make([]float64, len(sums))
	for i, sum := range sums {
		values[i] = score.Value(sum)
		if math.IsNaN(values[i]) || math.Abs(values[i]) > math.MaxFloat32 {
			values[i] = a.Scores[score.Name]
		}
	}
	return values
}

// slice groups instances by each trait, and sums each group's statistics.
func slice(stats [][]float64, test []corpus.Instance) (groups []Slice, sums [][]float64) {
	for _, trait := range Traits {
		members := map[int][]int{}
		for i, in := range test {
			value := trait.of(in)
			members[value] = append(members[value], i)
		}
		for _, value := range slices.Sorted(maps.Keys(members)) {
			sum := make([]float64, len(stats[0]))
			for _, i := range members[value] {
				floats.Add(sum, stats[i])
			}
			groups, sums = append(groups, Slice{Trait: trait, Value: value, Size: len(members[value])}), append(sums, sum)
		}
	}
	return groups, sums
}

// SentenceScores returns a run's score on each test instance alone.
func (l *Log) SentenceScores(ctx context.Context, run string, c Column) ([]float64, error) {
	var scores []float64
	err := l.each(ctx, `SELECT sentences FROM scores WHERE (run, metric, version, name) = (?, ?, ?, ?)`,
		[]any{run, c.Metric, c.Version, c.Name}, []any{asFloats(&scores)}, func() {})
	return scores, err
}
