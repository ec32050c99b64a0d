package metrics_test

import (
	"math"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
	"github.com/ctrltext/ctrltext/metrics/internal/probe"
)

// The expected BLEU scores are from sacreBLEU 2.6.0, with no tokeniser and no
// smoothing. The rest keep the table in docs/metrics.md true.
func TestCalibrationOnRealData(t *testing.T) {
	nba, restaurant := corpustest.Load(t, "nba"), corpustest.Load(t, "restaurant")
	for _, c := range []struct {
		data                     *corpus.Dataset
		metric                   experiments.Metric
		human, replaced, stuffed float64
	}{
		{nba, metrics.StyleBLEU, 21.698, 100, 100},
		{nba, metrics.StyleBLEUReleased, 48.938, 100, 100},
		{nba, metrics.Verbatim, 100, 79.592, 80.987},
		{nba, metrics.Perplexity, 9.130, 8.402, 8.441},
		{restaurant, metrics.Perplexity, 7.256, 7.393, 14.161},
		{restaurant, metrics.StyleBLEU, 9.412, 100, 100},
		{restaurant, metrics.StyleBLEUReleased, 9.412, 100, 100},
		{restaurant, metrics.Verbatim, 78.946, 54.062, 79.932},
	} {
		t.Run(c.data.Name+"/"+c.metric.Name, func(t *testing.T) {
			score := prepare(t, c.metric, c.data)
			check := func(name string, want float64, write func(corpus.Instance) corpus.Sentence) {
				if got := score(c.data.Test, outputs(c.data.Test, write)); math.Abs(got-want) > 0.001 {
					t.Errorf("%s scores %.4f, want %.3f", name, got, want)
				}
			}
			check("human", c.human, human)
			check("replaced", c.replaced, func(in corpus.Instance) corpus.Sentence { return probe.Replaced(in.Input) })
			check("stuffed", c.stuffed, func(in corpus.Instance) corpus.Sentence { return probe.Stuffed(in.Input) })
		})
	}
}
