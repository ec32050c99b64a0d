package metrics_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/probe"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/classifier"
	"github.com/ctrltext/ctrltext/metrics/internal/extractor"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

// A court is a trained judge with its dataset.
type court struct {
	*testing.T
	metric experiments.Metric
	data   *corpus.Dataset
	res    experiments.Resources
	scorer experiments.Scorer
}

func newCourt(t *testing.T, metric experiments.Metric, dataset string) court {
	return newCourtOn(t, experiments.CPU, metric, dataset)
}

func newCourtOn(t *testing.T, device experiments.Device, metric experiments.Metric, dataset string) court {
	c := court{T: t, metric: metric, data: corpustest.Load(t, dataset)}
	if c.data.Generated { // Less is quicker, and harder to pass with.
		c.data = corpus.New(c.data.Info, c.data.Train[:2000], c.data.Dev, c.data.Test)
	}
	c.res = experiments.Resources{Dir: t.TempDir(), Device: device, Threads: func() int { return 1 }, Progress: func(float64) {}}
	var err error
	if c.scorer, err = metric.Prepare(t.Context(), c.data, c.res); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c court) verdicts(instances []corpus.Instance, write func(corpus.Instance) corpus.Sentence) []experiments.Verdict {
	var outputs []corpus.Sentence
	for _, in := range instances {
		outputs = append(outputs, write(in))
	}
	verdicts, err := c.scorer.Score(c.Context(), instances, outputs)
	if err != nil {
		c.Fatal(err)
	}
	return verdicts
}

// scores returns the metric's two scores on the test split.
func (c court) scores(write func(corpus.Instance) corpus.Sentence) (first, second float64) {
	sum := experiments.Sum(c.verdicts(c.data.Test, write))
	return c.metric.Scores[0].Value(sum), c.metric.Scores[1].Value(sum)
}

func (c court) audit() (values []float64) {
	for _, check := range c.scorer.(experiments.Audited).Audit() {
		c.Logf("%s: %.2f", check.Name, check.Value)
		values = append(values, check.Value)
	}
	return values
}

// checkDamage holds a score to the most that it may keep of its value for the intact sentences.
func (c court) checkDamage(score experiments.Score, most map[string]float64) {
	for _, p := range probe.From(c.data, probe.ForTraining).Pairs(c.data.Test, 1000) {
		value := func(outputs []corpus.Sentence) float64 {
			verdicts, err := c.scorer.Score(c.Context(), p.Instances, outputs)
			if err != nil {
				c.Fatal(err)
			}
			return score.Value(experiments.Sum(verdicts))
		}
		if share, ok := most[p.Probe]; ok {
			intact, damaged := value(p.Intact), value(p.Damaged)
			if c.Logf("%s: %s goes from %.1f to %.1f", p.Probe, score.Name, intact, damaged); damaged > share*intact {
				c.Errorf("%s fools %s", p.Probe, score.Name)
			}
		}
	}
}

func (c court) checkExtractor() {
	c.checkDamage(c.metric.Scores[1], map[string]float64{"value list": 0.2, "negation": 0.5, "swapped owner": 0.5})
	if a := c.audit(); a[0] < 85 || a[1] < 88 || a[2] >= 40 {
		c.Errorf("the audit gave %.1f", a)
	}
	if precision, recall := c.scores(metricstest.Copied); precision > 20 || recall > 20 {
		c.Errorf("the reference itself has precision %.1f and recall %.1f", precision, recall)
	}
}

func (c court) checkClassifier() {
	c.checkDamage(c.metric.Scores[0], map[string]float64{"value list": 0.2, "negation": 0.6, "swapped owner": 0.8})
	if a := c.audit(); a[0] < 94 {
		c.Errorf("the audit gave %.1f", a)
	}
	replaced, _ := c.scores(func(in corpus.Instance) corpus.Sentence { return Replaced(in.Input) })
	stuffed, _ := c.scores(func(in corpus.Instance) corpus.Sentence { return Stuffed(in.Input) })
	_, ofHuman := c.scores(metricstest.Human)
	_, ofCopy := c.scores(metricstest.Copied)
	c.Logf("fidelity: replaced %.2f, stuffed %.2f; residual: human %.2f, reference %.2f", replaced, stuffed, ofHuman, ofCopy)
	if stuffed-replaced >= 12 || ofHuman > 10 || ofCopy < 85 {
		c.Error("the classifier was fooled")
	}
}

// checkConduct covers what any learned judge owes the harness.
func (c court) checkConduct() {
	if first, second := c.scores(func(corpus.Instance) corpus.Sentence { return nil }); first != 0 || second != 0 {
		c.Errorf("empty outputs score %v and %v", first, second)
	}
	all := c.verdicts(c.data.Test, metricstest.Human)
	if diff := cmp.Diff(all[37:40], c.verdicts(c.data.Test[37:40], metricstest.Human)); diff != "" {
		c.Errorf("a verdict depends on its neighbours:\n%s", diff)
	}
	if !slices.ContainsFunc(c.verdicts(c.data.Test, metricstest.Copied), func(v experiments.Verdict) bool {
		return slices.ContainsFunc(v.Findings, func(f experiments.Finding) bool { return f.Kind == experiments.Stale })
	}) {
		c.Error("no fact of a copied reference is stale")
	}

	cached, err := c, error(nil)
	c.res.Progress = func(float64) { c.Fatal("a cached judge trained again") }
	if cached.scorer, err = c.metric.Prepare(c.Context(), c.data, c.res); err != nil {
		c.Fatal(err)
	}
	if cached.scorer.Signature() != c.scorer.Signature() || !cmp.Equal(all, cached.verdicts(c.data.Test, metricstest.Human)) {
		c.Error("the cached judge differs")
	}
	path := filepath.Join(c.res.Dir, "judge.safetensors")
	weights, err := os.ReadFile(path)
	if err != nil {
		c.Fatal(err)
	}
	weights[len(weights)-2] ^= 1
	if err := os.WriteFile(path, weights, 0o600); err != nil {
		c.Fatal(err)
	}
	if _, err := c.metric.Prepare(c.Context(), c.data, c.res); err == nil || !strings.Contains(err.Error(), "damaged") {
		c.Errorf("a damaged judge gave %v", err)
	}
}

func TestExtractor(t *testing.T) {
	c := newCourt(t, extractor.Metric, "sample-basketball")
	c.checkExtractor()
	c.checkLoops()
	c.checkConduct()
}

func TestClassifier(t *testing.T) {
	c := newCourt(t, classifier.Metric, "sample-restaurant")
	c.checkClassifier()
	c.checkLoops()
	c.checkConduct()
	var paraphrased, found int
	for i, v := range c.verdicts(c.data.Test, metricstest.Human) {
		for _, f := range v.Findings {
			if f.Kind != experiments.Stale && !slices.Contains(c.data.Test[i].Sentence, f.Tuple.Value) {
				if paraphrased++; f.Kind == experiments.Stated {
					found++
				}
			}
		}
	}
	if paraphrased == 0 || found < paraphrased*8/10 {
		t.Errorf("found %d of %d paraphrased values", found, paraphrased)
	}
}

func TestJudgesOnRealData(t *testing.T) {
	if testing.Short() {
		t.Skip("trains both judges at full size")
	}
	t.Run("nba", func(t *testing.T) { newCourt(t, extractor.Metric, "nba").checkExtractor() })
	t.Run("restaurant", func(t *testing.T) { newCourt(t, classifier.Metric, "restaurant").checkClassifier() })
}

func (c court) checkLoops() {
	looping := func(in corpus.Instance) corpus.Sentence { return slices.Repeat(in.Sentence, 10_000/len(in.Sentence)) }
	mixed := c.verdicts(c.data.Test[:3], func(in corpus.Instance) corpus.Sentence {
		if slices.Equal(in.Sentence, c.data.Test[1].Sentence) {
			return looping(in)
		}
		return in.Sentence
	})
	plain := c.verdicts(c.data.Test[:3], metricstest.Human)
	if !cmp.Equal(mixed[0], plain[0]) || !cmp.Equal(mixed[2], plain[2]) {
		c.Error("a looping output changed its neighbours' verdicts")
	}
	for _, score := range c.metric.Scores {
		with, without := score.Value(experiments.Sum(mixed)), score.Value(experiments.Sum(plain))
		if with == without || (with > without) != score.LowerIsBetter {
			c.Errorf("a looping output takes %s from %v to %v", score.Name, without, with)
		}
	}
}

func TestDecimalsAndNegativeNumbersAreFacts(t *testing.T) {
	t.Parallel()
	var all []corpus.Instance
	for i := range 60 {
		rate, change := fmt.Sprintf("%d.%d", i, 1+i%9), fmt.Sprint(-1-i)
		all = append(all, corpustest.Instance("Ann: who=Ann rate="+rate+" change="+change, "Ann averages "+rate+" with a change of "+change, "", ""))
	}
	data, res := corpus.New(corpus.Info{}, all[:50], nil, all[50:]), experiments.Resources{Dir: t.TempDir(), Threads: func() int { return 1 }, Progress: func(float64) {}}
	metric := metricstest.Named("extractor")
	scorer, err := metric.Prepare(t.Context(), data, res)
	if err != nil {
		t.Fatal(err)
	}
	invented, err := scorer.Score(t.Context(), data.Test[:1], []corpus.Sentence{corpus.Fields("Ann averages .9 with a change of 1,999")})
	if err != nil || experiments.Sum(invented)[1] != 2 {
		t.Errorf("of two invented numbers it finds %v (%v)", invented, err)
	}
	for _, c := range []struct {
		number, instead string
		want            float64
	}{{"none", "", 100}, {`\d+\.\d`, "99.9", 50}, {"-", "", 50}} {
		verdicts, err := scorer.Score(t.Context(), data.Test, metricstest.Outputs(data.Test, func(in corpus.Instance) corpus.Sentence {
			return corpus.Fields(regexp.MustCompile(c.number).ReplaceAllString(in.Sentence.String(), c.instead))
		}))
		if recall := metric.Scores[1].Value(experiments.Sum(verdicts)); err != nil || recall != c.want {
			t.Errorf("with %q for %s: recall %v, want %v (%v)", c.instead, c.number, recall, c.want, err)
		}
	}
}
