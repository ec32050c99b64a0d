package runlog

import (
	"context"
	"errors"
	"fmt"
	"time"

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

// SaveJudge records a judge, which must precede its assessments.
func (l *Log) SaveJudge(ctx context.Context, judge Judge, took time.Duration) error {
	return l.transact(ctx, func(b *batch) {
		b.exec(`INSERT INTO judges VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seconds = max(seconds, excluded.seconds)`,
			judge.Signature, judge.Metric, asJSON(&judge.Audit), took.Seconds())
	})
}

// SaveAssessment stores scores with their per-sentence verdicts.
func (l *Log) SaveAssessment(ctx context.Context, s Scoring, a Assessment) error {
	// They are kept apart because reports read only the findings.
	findings := make([][]experiments.Finding, len(a.Verdicts))
	for i, v := range a.Verdicts {
		findings[i] = v.Findings
	}
	packedStats, statsErr := pack(a.stats())
	packedFindings, findingsErr := pack(findings)
	if err := errors.Join(statsErr, findingsErr); err != nil {
		return err
	}
	return l.transact(ctx, func(b *batch) {
		b.exec(`REPLACE INTO scorings VALUES (?, ?, ?, '', ?, ?, ?)`, s.Run, s.Metric, s.Version, a.Signature, packedStats, packedFindings)
		for name, value := range a.Scores {
			d := a.details[name]
			b.exec(`INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
				s.Run, s.Metric, s.Version, name, value, asJSON(&d.Slices), asFloats(&d.Resampled), asFloats(&d.sentences))
		}
	})
}

// FailScoring records why a finished run has no assessment.
func (l *Log) FailScoring(ctx context.Context, s Scoring, cause string) error {
	return l.transact(ctx, func(b *batch) {
		b.exec(`INSERT INTO scorings (run, metric, version, error)
			SELECT id, ?, ?, ? FROM runs WHERE id = ? AND state = 'done'
			ON CONFLICT DO UPDATE SET error = excluded.error WHERE signature IS NULL`, s.Metric, s.Version, cause, s.Run)
	})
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
