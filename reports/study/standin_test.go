package study

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestStandInGrades(t *testing.T) {
	table := reports.Table{Columns: []runlog.Column{
		{Aspect: experiments.Content, Metric: "judge"}, {Aspect: experiments.Content, Metric: "judge", LowerIsBetter: true},
		{Aspect: experiments.Content, Metric: "another"}, {Aspect: experiments.Fluency, LowerIsBetter: true},
		{Aspect: experiments.Content, Name: "grounded"}, {Aspect: experiments.Fluency, Name: "fluency"},
	}}
	nan := math.NaN()
	scores := sentenceScores{{100, 100, 80, 0}, {0, 0, 30, 100}, {0, 0, 0, 0}, {2, 4, 8, 16}, {90, nan, 20, 90}, {40, nan, 100, 0}}
	for _, c := range []struct {
		human sentenceScores
		want  [][]float64
	}{
		{sentenceScores{3: {9, 4, 1}, 4: {40, nan}, 5: {nan, 80}}, [][]float64{{5, 2.5, 1}, {3, 5, 1}}},
		{sentenceScores{3: {9, 4, 1}, 5: nil}, [][]float64{{5, 5, 4, 1}, {5, 5, 3, 2}}}, // with no pretrained judges
	} {
		grades, _ := gradesOf(gradersOf(table, []sentenceScores{c.human}), scores)
		if diff := cmp.Diff(c.want, grades, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestStandInAllowsForSeeds(t *testing.T) {
	all := func(total float64) []float64 { return slices.Repeat([]float64{total}, 50) }
	got := contest([][]float64{all(12), all(9), all(10.3)}, [][]float64{all(10)}, make([]corpus.Instance, 50))
	if diff := cmp.Diff(reports.Plain("33.3", "33.3", "33.3", "+0.43 [−3.30, +4.17]"), got); diff != "" {
		t.Error(diff)
	}
}
