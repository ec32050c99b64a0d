package runlog

import (
	"cmp"
	"context"
)

// A Detail is a run's score on other sets of sentences than the whole test split.
// It is worked out when the run is scored, since only the metric knows how
// statistics make a score, and so that reports have little left to compute.
type Detail struct {
	Signature string
	// Resampled has the score on each of the bootstrap's test sets.
	Resampled []float64
	Slices    []Slice
}

// A FullDetail adds the score on each sentence alone, which is read only on request.
type FullDetail struct {
	Detail
	Sentences []float64
}

// A Slice is the score on the Size instances whose trait has a value.
type Slice struct {
	Trait string  `json:"trait"`
	Value int     `json:"value"`
	Size  int     `json:"size"`
	Score float64 `json:"score"`
}

// Stats returns the statistics of each sentence.
func (a Assessment) Stats() [][]float64 {
	stats := make([][]float64, len(a.Verdicts))
	for i, v := range a.Verdicts {
		stats[i] = v.Stats
	}
	return stats
}

// SentenceScores returns a run's score on each test instance alone.
func (l *Log) SentenceScores(ctx context.Context, run string, c Column) ([]float64, error) {
	var scores []float64
	err := l.each(ctx, `SELECT sentences FROM scores WHERE (run, metric, version, signature, name) = (?, ?, ?, ?, ?)`,
		[]any{run, c.Metric, c.Version, c.Signature, c.Name}, []any{asFloats(&scores)}, func() {})
	return scores, err
}

// A Resampling is a stored score on the bootstrap's test sets.
type Resampling struct {
	Signature, Score string
	Resampled        []float64
}

// StoredStats are what one judge has made of each sentence of a run.
type StoredStats struct {
	Scoring
	Signature string
	Stats     [][]float64
}

// Stats returns those of all a run's scorings.
func (l *Log) Stats(ctx context.Context, run string) (all []StoredStats, err error) {
	var (
		s       = StoredStats{Scoring: Scoring{Run: run}}
		packed  []byte
		damaged error
	)
	err = l.each(ctx, `SELECT metric, version, signature, stats FROM scorings WHERE run = ? AND stats IS NOT NULL`, []any{run},
		[]any{&s.Metric, &s.Version, &s.Signature, &packed}, func() {
			if damaged == nil {
				s.Stats, damaged = unpack[[]float64](packed, nil)
				all = append(all, s)
			}
		})
	return all, cmp.Or(err, damaged)
}
