package style_test

import (
	"math"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/style"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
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
		{style.BLEU, spelled, "Ann scored 999 points", 100},
		{style.BLEU, spelled, "Cy SCORED Bob Points", 100},
		{style.BLEU, spelled, "Di scored 12 points", 0},
		{style.BLEU, spelled, "ann scored 12 points", 0},
		{style.BLEU, spelled, "<M> scored 12 points", 0},
		{style.BLEU, spelled, "Ann had 12 points", 0},
		{style.BLEUReleased, plain, "Ann had 12 points", 0},
		// One wrong token of twelve spoils n of the n-grams.
		{style.BLEUReleased, spelled, "Ann had 12 points", 100 * math.Pow(11./12*9/11*7/10*5/9, 0.25)},
	} {
		if got := metricstest.Prepare(t, c.metric, c.data)(test, []corpus.Sentence{corpus.Fields(c.output)}); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s of %q is %v, want %v", c.metric.Name, c.output, got, c.want)
		}
	}
	if a, b := metricstest.NewScorer(t, style.BLEUReleased, plain), metricstest.NewScorer(t, style.BLEUReleased, spelled); a.Signature() == b.Signature() {
		t.Errorf("both masks are signed %q", a.Signature())
	}
}
