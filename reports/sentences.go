package reports

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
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

// Convention returns that of the logged data with a hash, by which its tokens are written for people.
func Convention(ctx context.Context, log *runlog.Log, task corpus.Task, hash string) (text.Convention, error) {
	instances, err := log.InstancesAt(ctx, hash, firstPositions(1000)) // enough to show its habits
	return text.ConventionOf(task, instances), err
}

func firstPositions(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}
