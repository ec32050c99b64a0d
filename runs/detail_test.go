package runs

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestDetailsOfARatioThatCanBeUndefined(t *testing.T) {
	a, b := corpus.Tuple{Type: "a"}, corpus.Tuple{Type: "b"}
	test := []corpus.Instance{
		{Input: corpus.Input{Record: corpus.Record{a, a}, ReferenceRecord: corpus.Record{a}}},
		{Input: corpus.Input{Record: corpus.Record{a, b}, ReferenceRecord: corpus.Record{b, a}}},
		{Input: corpus.Input{Record: corpus.Record{a}, ReferenceRecord: corpus.Record{b}}},
	}
	ratio := experiments.Score{Name: "recall", Value: func(sum []float64) float64 { return sum[0] / sum[1] }}
	assessment := runlog.Assessment{
		Scores:   map[string]float64{"recall": 2},
		Verdicts: []experiments.Verdict{{Stats: []float64{5, 1}}, {Stats: []float64{3, 3}}, {Stats: []float64{0, 0}}},
	}
	AddDetails(&assessment, []experiments.Score{ratio}, corpus.Describe, test)
	d := assessment.Details["recall"]
	const slices = "[{record_length 1 1 2} {record_length 2 2 2} {unshared_types 0 2 2} {unshared_types 2 1 2}]"
	if diff := cmp.Diff([]float64{5, 1, 2}, d.Sentences) + cmp.Diff(slices, fmt.Sprint(d.Slices)) + cmp.Diff(statistics.Resamples, len(d.Resampled)); diff != "" {
		t.Error(diff)
	}
}

func TestInstancesOfOneRecordAreResampledTogether(t *testing.T) {
	var test []corpus.Instance
	assessment := runlog.Assessment{Scores: map[string]float64{"sum": 10}}
	for i := range 20 {
		test = append(test, corpus.Instance{Input: corpus.Input{Record: corpus.Record{{Value: fmt.Sprint(i % 2)}}, Reference: corpus.Sentence{fmt.Sprint(i)}}})
		assessment.Verdicts = append(assessment.Verdicts, experiments.Verdict{Stats: []float64{float64(i % 2)}})
	}
	AddDetails(&assessment, []experiments.Score{{Name: "sum", Value: func(sum []float64) float64 { return sum[0] }}}, corpus.Describe, test)
	seen := map[float64]bool{}
	for _, sum := range assessment.Details["sum"].Resampled {
		seen[sum] = true
	}
	if diff := cmp.Diff(map[float64]bool{0: true, 10: true, 20: true}, seen); diff != "" {
		t.Error(diff)
	}
}
