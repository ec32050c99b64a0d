package runlog

import (
	"context"
	"errors"
	"fmt"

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

	details map[string]fullDetail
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

// Verdicts returns an assessment's verdicts, in the order of the test split.
func (l *Log) Verdicts(ctx context.Context, s Scoring) ([]experiments.Verdict, error) {
	var packedStats, packedFindings []byte
	err := l.db.QueryRowContext(ctx, `SELECT stats, findings FROM scorings WHERE (run, metric, version, error) = (?, ?, ?, '')`,
		s.Run, s.Metric, s.Version).Scan(&packedStats, &packedFindings)
	if err != nil {
		return nil, fmt.Errorf("%s of run %s: %w", s.Metric, s.Run, err)
	}
	stats, statsErr := unpack[[]float64](packedStats, nil)
	findings, findingsErr := unpack[[]experiments.Finding](packedFindings, nil)
	if err := errors.Join(statsErr, findingsErr); err != nil {
		return nil, err
	}
	verdicts := make([]experiments.Verdict, len(stats))
	for i := range verdicts {
		verdicts[i] = experiments.Verdict{Stats: stats[i], Findings: findings[i]}
	}
	return verdicts, nil
}

// An Inventory lists the stored results. The zero value lists none.
type Inventory struct {
	Done   map[string]bool      // by run
	Scores map[Scoring][]string // their names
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
	return inventory, err
}
