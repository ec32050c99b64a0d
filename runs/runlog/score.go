package runlog

import (
	"context"

	"github.com/ctrltext/ctrltext/experiments"
)

// A Scoring names one metric's examination of one run.
type Scoring struct {
	Run     string
	Metric  string
	Version int
}

// An Assessment is what a metric makes of a run's outputs.
type Assessment struct {
	Signature string
	Scores    map[string]float64
	Verdicts  []experiments.Verdict

	Details map[string]FullDetail
}

// A Judge is a metric prepared for a dataset.
type Judge struct {
	Metric    string
	Signature string
	Audit     []experiments.Check
}

// ScoreNames lists the scores that are stored for a scoring.
func (l *Log) ScoreNames(ctx context.Context, s Scoring) ([]string, error) {
	return l.column(ctx, `SELECT name FROM scores WHERE (run, metric, version) = (?, ?, ?)`, s.Run, s.Metric, s.Version)
}

// An Inventory lists the stored results. The zero value lists none.
type Inventory struct {
	Done    map[string]bool      // by run
	Scores  map[Scoring][]string // their names
	Timings map[Likeness]Timing
}

// Inventory lists the stored results.
func (l *Log) Inventory(ctx context.Context) (Inventory, error) {
	inventory := Inventory{Done: map[string]bool{}, Scores: map[Scoring][]string{}}
	var (
		s    Scoring
		name string
	)
	err := l.each(ctx, `SELECT id FROM runs WHERE state = 'done'`, nil, []any{&s.Run},
		func() { inventory.Done[s.Run] = true })
	if err != nil {
		return inventory, err
	}
	err = l.each(ctx, `SELECT run, metric, version, name FROM scores`, nil, []any{&s.Run, &s.Metric, &s.Version, &name},
		func() { inventory.Scores[s] = append(inventory.Scores[s], name) })
	if err == nil {
		inventory.Timings, err = l.timings(ctx)
	}
	return inventory, err
}
