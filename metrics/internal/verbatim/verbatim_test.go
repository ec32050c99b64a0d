package verbatim_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/verbatim"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

func TestVerbatim(t *testing.T) {
	x := corpustest.Record("name=Marrow food=Thai area=river")
	test := []corpus.Instance{{Input: corpus.Input{Record: x}}, {Input: corpus.Input{Record: x[:1]}}}
	written := []corpus.Sentence{corpus.Fields("Marrow , thai , riverside"), corpus.Fields("Marrow Marrow")}
	data := corpus.New(corpus.Info{}, nil, nil, test)
	if got := metricstest.Prepare(t, verbatim.Metric, data)(test, written); got != 50 {
		t.Errorf("two of four tuples score %v", got)
	}
	verdicts, err := metricstest.NewScorer(t, verbatim.Metric, data).Score(t.Context(), test, written)
	if err != nil {
		t.Fatal(err)
	}
	want := []experiments.Finding{{Kind: experiments.Stated, Tuple: x[0], Places: []int{0}}, {Kind: experiments.Missing, Tuple: x[1]}, {Kind: experiments.Missing, Tuple: x[2]}}
	if diff := cmp.Diff(want, verdicts[0].Findings); diff != "" {
		t.Error(diff)
	}
}
