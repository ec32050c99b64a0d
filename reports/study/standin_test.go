package study

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestStandInGrades(t *testing.T) {
	table := reports.Table{
		Rows: []reports.Row{{Row: runlog.Row{System: spec.Human}}},
		Columns: []runlog.Column{
			{Aspect: experiments.Content, Metric: "judge"}, {Aspect: experiments.Content, Metric: "judge", LowerIsBetter: true},
			{Aspect: experiments.Content, Metric: "another"}, {Aspect: experiments.Fluency, LowerIsBetter: true},
		},
	}
	graders := gradedTable{table}.graders(reports.SentenceScores{{3: {8, 7, 6, 5, 4, 3, 2, 1}}})
	scores := [][]float64{{100, 100, 80, 50, 0}, {0, 1, 30, 52, 100}, {0, 0, 0, 0, 0}, {0.5, 5, 5.5, 8, 900}}
	if diff := cmp.Diff([][]float64{{5, 4, 4, 2, 1}, {5, 5, 4, 2, 1}}, [][]float64{graders[0].grades(scores), graders[1].grades(scores)}); diff != "" {
		t.Error(diff)
	}
}
