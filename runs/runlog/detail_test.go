package runlog

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/significance"
)

func TestDetailsOfARatioThatCanBeUndefined(t *testing.T) {
	l, ctx := newLog(t), t.Context()
	a, b := corpus.Tuple{Type: "a"}, corpus.Tuple{Type: "b"}
	test := []corpus.Instance{
		{Input: corpus.Input{Record: corpus.Record{a, a}, ReferenceRecord: corpus.Record{a}}},
		{Input: corpus.Input{Record: corpus.Record{a, b}, ReferenceRecord: corpus.Record{b, a}}},
		{Input: corpus.Input{Record: corpus.Record{a}, ReferenceRecord: corpus.Record{b}}},
	}
	ratio := experiments.Score{Name: "recall", Value: func(sum []float64) float64 { return sum[0] / sum[1] }}
	assessment := Assessment{
		Signature: "sig", Scores: map[string]float64{"recall": 2},
		Verdicts: []experiments.Verdict{{Stats: []float64{5, 1}}, {Stats: []float64{3, 3}}, {Stats: []float64{0, 0}}},
	}
	must(t, l.SaveJudge(ctx, Judge{Signature: "sig"}, 0),
		l.SaveAssessment(ctx, Scoring{"r1", "extractor", 2}, assessment.Detailed([]experiments.Score{ratio}, test)))

	e, err := l.Experiment(ctx, awkward)
	must(t, err)
	sentences, err := l.SentenceScores(ctx, "r1", e.Tables[0].Columns[0])
	must(t, err)
	detail := e.Tables[0].Rows[0].Runs[0].Details["recall"]
	slices := []Slice{{RecordLength, 1, 1, 2}, {RecordLength, 2, 2, 2}, {UnsharedTypes, 0, 2, 2}, {UnsharedTypes, 2, 1, 2}}
	if diff := cmp.Diff([]float64{5, 1, 2}, sentences) + cmp.Diff(slices, detail.Slices) + cmp.Diff(significance.Resamples, len(detail.Resampled)); diff != "" {
		t.Error(diff)
	}
}
