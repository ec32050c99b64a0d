package metrics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/perplexity"
	"github.com/ctrltext/ctrltext/metrics/internal/style"
	"github.com/ctrltext/ctrltext/metrics/internal/verbatim"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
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
		{nba, style.BLEU, 21.698, 100, 100},
		{nba, style.BLEUReleased, 48.938, 100, 100},
		{nba, verbatim.Metric, 100, 79.592, 80.987},
		{nba, perplexity.Metric, 9.130, 8.402, 8.441},
		{restaurant, perplexity.Metric, 7.256, 7.393, 14.161},
		{restaurant, style.BLEU, 9.412, 100, 100},
		{restaurant, style.BLEUReleased, 9.412, 100, 100},
		{restaurant, verbatim.Metric, 78.946, 54.062, 79.932},
	} {
		t.Run(c.data.Name+"/"+c.metric.Name, func(t *testing.T) {
			score := metricstest.Prepare(t, c.metric, c.data)
			check := func(name string, want float64, write func(corpus.Instance) corpus.Sentence) {
				if got := score(c.data.Test, metricstest.Outputs(c.data.Test, write)); math.Abs(got-want) > 0.001 {
					t.Errorf("%s scores %.4f, want %.3f", name, got, want)
				}
			}
			check("human", c.human, metricstest.Human)
			check("replaced", c.replaced, func(in corpus.Instance) corpus.Sentence { return Replaced(in.Input) })
			check("stuffed", c.stuffed, func(in corpus.Instance) corpus.Sentence { return Stuffed(in.Input) })
		})
	}
}

// Perplexity may move by a tenth, and the others by a point.
func TestOrdinaryTextScoresAsItsTokensOnRealData(t *testing.T) {
	for _, name := range []string{"nba", "restaurant"} {
		data := corpustest.Load(t, name)
		reader := text.For(data)
		for _, metric := range []string{"verbatim", "style_bleu", "perplexity"} {
			score := metricstest.Prepare(t, metricstest.Named(metric), data)
			want, within := score(data.Test, metricstest.Outputs(data.Test, metricstest.Human)), 1.0
			if metric == "perplexity" {
				within = want / 10
			}
			for form, recase := range map[string]func(string) string{"as written": strings.TrimSpace, "in lower case": strings.ToLower} {
				got := score(data.Test, metricstest.Outputs(data.Test, func(in corpus.Instance) corpus.Sentence {
					written := recase(reader.Plain(in.Sentence))
					in.Sentence = nil // The reader is to find the tokens without their help.
					return reader.Read(in, corpus.Fields(written))
				}))
				if math.Abs(got-want) > within {
					t.Errorf("%s of %s %s: got %.3f, and %.3f from tokens", metric, name, form, got, want)
				}
			}
		}
	}
}
