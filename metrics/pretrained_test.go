package metrics_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/fluency"
	"github.com/ctrltext/ctrltext/metrics/internal/grounded"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/metrics/internal/similarity"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
	"github.com/ctrltext/ctrltext/models/pretrained/pretrainedtest"
	"github.com/ctrltext/ctrltext/runs"
)

// alone hides the user's caches, and leaves no way to download.
func alone(t *testing.T) experiments.Resources {
	pretrainedtest.Offline(t)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", download.MirrorVariable} {
		t.Setenv(name, t.TempDir())
	}
	res := runs.Alone(1)
	res.Dir = t.TempDir()
	return res
}

func rate(t *testing.T, s experiments.Scorer, input string, outputs ...string) (ratings []float64) {
	for _, output := range outputs {
		verdicts, err := s.Score(t.Context(), []corpus.Instance{{Input: corpus.Input{ReferenceText: input}}}, []corpus.Sentence{corpus.Fields(output)})
		if err != nil {
			t.Fatal(err)
		}
		ratings = append(ratings, verdicts[0].Stats[0])
	}
	return ratings
}

func TestSimilarityIsFullOnlyForTheSameWords(t *testing.T) {
	s, err := similarity.On(pretrainedtest.BERT(t, "a", "b", "c")).Prepare(t.Context(), nil, alone(t))
	if err != nil {
		t.Fatal(err)
	}
	if r := rate(t, s, "a a a b", "A a  a b", "a a a c", "c c c c"); math.Abs(r[0]-100) > 1e-3 || r[1] >= r[0] || r[2] >= r[1] {
		t.Errorf("got %v", r)
	}
}

func TestGroundedExcusesOnlyADescription(t *testing.T) {
	res, metric := alone(t), grounded.On(pretrainedtest.BERT(t, "a", "b"))
	var ratings []float64
	for _, task := range []corpus.Task{corpus.Rewrite, corpus.Describe} {
		s, err := metric.Prepare(t.Context(), &corpus.Dataset{Info: corpus.Info{Task: task}}, res)
		if err != nil {
			t.Fatal(err)
		}
		ratings = append(ratings, rate(t, s, "", "a b")...)
	}
	if ratings[0] <= 0 || ratings[1] <= ratings[0] || ratings[1] >= 100 {
		t.Errorf("got %v", ratings)
	}
}

func TestFluencyLearnsOnceWhatASentenceIs(t *testing.T) {
	const sentence = "the small children were playing with the garden hose ."
	res, taught := alone(t), 0
	metric := fluency.On(pretrainedtest.BERT(t, strings.Fields(sentence)...), fluency.Teaching{
		Updates: 150, LearningRate: 0.01,
		Texts: func(context.Context) ([]string, []rater.Question, []float64, error) {
			taught++
			return []string{sentence}, []rater.Question{{Output: sentence}, {Output: "hose were"}}, []float64{1, 0}, nil
		},
	})
	for range 2 {
		s, err := metric.Prepare(t.Context(), nil, res)
		if err != nil {
			t.Fatal(err)
		}
		if r := rate(t, s, "", sentence, "the small children were playing with the .", "children , garden , small"); taught != 1 || r[0] < 50 || max(r[1], r[2]) > 50 {
			t.Errorf("taught %d times, it gives %v", taught, r)
		}
	}
}

// TestJudgesAgreeWithPeople uses the real cache, since fine-tuning takes minutes.
func TestJudgesAgreeWithPeople(t *testing.T) {
	if os.Getenv("CTRLTEXT_TEST_JUDGES") == "" {
		t.Skip("downloads three models and fine-tunes one: set CTRLTEXT_TEST_JUDGES=1")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	for name, floors := range map[string][]float64{"fluency": {25, 25, 50}, "similarity": {80, 50}, "grounded": {30}} {
		judge := runs.NewJudge(metricstest.Named(name), corpustest.Load(t, "sample-simplification"), filepath.Join(cache, "ctrltext"))
		if err := judge.Prepare(t.Context(), runs.Alone(runtime.GOMAXPROCS(0))); err != nil {
			t.Fatal(err)
		}
		checks := judge.Checks()
		if len(checks) != len(floors) {
			t.Fatalf("%s has the checks %v", name, checks)
		}
		for i, check := range checks {
			if t.Logf("%s: %s: %.1f", name, check.Name, check.Value); check.Value < floors[i] {
				t.Errorf("that is under %v", floors[i])
			}
		}
	}
}
