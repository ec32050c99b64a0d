package metrics_test

import (
	"math"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
)

func TestStyleMasksContent(t *testing.T) {
	test := []corpus.Instance{{Input: corpus.Input{
		Record:          corpustest.Record("name=Ann"),
		Reference:       corpus.Fields("Bob scored 12 points"),
		ReferenceRecord: corpustest.Record("name=Bob"),
	}}}
	train := []corpus.Instance{{Input: corpus.Input{Record: corpustest.Record("name=Cy")}}}
	plain := corpus.New(corpus.Info{}, train, nil, test)
	spelled := corpus.New(corpus.Info{ReleasedMask: corpus.Fields("< U N K >")}, train, nil, test)
	for _, c := range []struct {
		metric experiments.Metric
		data   *corpus.Dataset
		output string
		want   float64
	}{
		{metrics.StyleBLEU, spelled, "Ann scored 999 points", 100},
		{metrics.StyleBLEU, spelled, "Cy SCORED Bob Points", 100},
		{metrics.StyleBLEU, spelled, "Di scored 12 points", 0},
		{metrics.StyleBLEU, spelled, "ann scored 12 points", 0},
		{metrics.StyleBLEU, spelled, "<M> scored 12 points", 0},
		{metrics.StyleBLEU, spelled, "Ann had 12 points", 0},
		{metrics.StyleBLEUReleased, plain, "Ann had 12 points", 0},
		// One wrong token of twelve spoils n of the n-grams.
		{metrics.StyleBLEUReleased, spelled, "Ann had 12 points", 100 * math.Pow(11./12*9/11*7/10*5/9, 0.25)},
	} {
		if got := prepare(t, c.metric, c.data)(test, []corpus.Sentence{corpus.Fields(c.output)}); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s of %q is %v, want %v", c.metric.Name, c.output, got, c.want)
		}
	}
	if a, b := newScorer(t, metrics.StyleBLEUReleased, plain), newScorer(t, metrics.StyleBLEUReleased, spelled); a.Signature() == b.Signature() {
		t.Errorf("both masks are signed %q", a.Signature())
	}
}
