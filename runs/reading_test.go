package runs_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

func TestOutputsOfTheReleaseAreScoredAgainOnlyIfTheyWereNotTokens(t *testing.T) {
	for ending, want := range map[string]int{"": 0, ".": 3, " 2.5": 3} {
		l := newLab(t)
		l.generate = func(inputs []corpus.Input, outputs []corpus.Sentence) []corpus.Sentence {
			for i, in := range inputs {
				outputs[i] = corpus.Sentence{"then", in.Record[0].Value + ending}
			}
			return outputs
		}
		l.must(l.run("{use: toy}"))
		l.equal(100.0, l.logged()["toy"].Scores["content"])
		details := l.logged()["toy"].Details
		db, err := sql.Open("sqlite3", filepath.Join(l.log.Dir(), "runs.db"))
		l.must(err)
		_, err = db.ExecContext(t.Context(), `UPDATE runs SET misfit = NULL; UPDATE scores SET resampled = x''`)
		l.must(err)
		l.must(db.Close())
		l.must(l.run("{use: toy}"))
		l.equal([]int{0, want}, []int{len(l.did(runs.RunSystem)), len(l.did(runs.ScoreRun))})
		l.equal(0, len(l.pending("{use: toy}")))
		l.equal(details, l.logged()["toy"].Details) // They have been resampled anew.
	}
}

func TestAJudgeIsKeptByItsTrainingPairsAlone(t *testing.T) {
	l, cache, trained := newLab(t), t.TempDir(), 0
	metric := l.catalog.Metrics[0]
	metric.Prepare = func(_ context.Context, _ *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		weights := filepath.Join(res.Dir, "weights")
		if !runs.Exists(weights) {
			trained++
		}
		return nil, os.WriteFile(weights, nil, 0o666)
	}
	for _, c := range []struct{ train, test, want int }{{5, 8, 1}, {5, 9, 1}, {6, 9, 2}} {
		data := corpus.New(l.data.Info, instances(c.train), instances(c.test), instances(c.test))
		l.must(runs.NewJudge(metric, data, cache).Prepare(t.Context(), runs.Alone(1)))
		l.equal(c.want, trained)
	}
}
