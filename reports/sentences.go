package reports

import (
	"context"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// SentenceScores is indexed by row, column and test instance. A row with no
// scored run has no columns, and a score that does not apply has no instances.
type SentenceScores [][][]float64

// SentenceScores reads those of each row's shown run.
func (t Table) SentenceScores(ctx context.Context, log *runlog.Log) (SentenceScores, error) {
	scores := make(SentenceScores, len(t.Rows))
	for r, row := range t.Rows {
		run := row.Shown()
		if run == nil {
			continue
		}
		for _, column := range t.Columns {
			values, err := log.SentenceScores(ctx, run.ID, column)
			if err != nil {
				return nil, err
			}
			scores[r] = append(scores[r], values)
		}
	}
	return scores, nil
}
