// Package metricstest applies metrics in tests.
package metricstest

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
	"github.com/ctrltext/ctrltext/metrics/internal/fluency"
	"github.com/ctrltext/ctrltext/metrics/internal/grounded"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/metrics/internal/similarity"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/models/pretrained/pretrainedtest"
)

// Named returns a built-in metric.
func Named(name string) experiments.Metric {
	all := metrics.All()
	return all[slices.IndexFunc(all, func(m experiments.Metric) bool { return m.Name == name })]
}

// Tiny returns a pretrained judge on a model that needs no download, and any other metric as it is.
func Tiny(t testing.TB, m experiments.Metric) experiments.Metric {
	const sentence = "the children were playing in a restaurant near the river ."
	model := func() pretrained.Source { return pretrainedtest.BERT(t, strings.Fields(sentence)...) }
	switch m.Name {
	case "grounded":
		return grounded.On(model())
	case "similarity":
		return similarity.On(model())
	case "fluency":
		teach := fluency.InEnglish
		teach.Texts = func(context.Context) ([]string, []rater.Question, []float64, error) {
			return []string{sentence}, []rater.Question{{Output: "river the"}}, []float64{0}, nil
		}
		return fluency.On(model(), teach)
	}
	return m
}

// NewScorer prepares a metric that keeps no files.
func NewScorer(t testing.TB, m experiments.Metric, data *corpus.Dataset) experiments.Scorer {
	t.Helper()
	scorer, err := m.Prepare(t.Context(), data, experiments.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	return scorer
}

// Prepare returns a function that gives the metric's first score for a corpus.
func Prepare(t testing.TB, m experiments.Metric, data *corpus.Dataset) func([]corpus.Instance, []corpus.Sentence) float64 {
	t.Helper()
	scorer := NewScorer(t, m, data)
	return func(instances []corpus.Instance, outputs []corpus.Sentence) float64 {
		verdicts, err := scorer.Score(t.Context(), instances, outputs)
		if err != nil {
			t.Fatal(err)
		}
		return m.Scores[0].Value(experiments.Sum(verdicts))
	}
}

// Outputs answers each instance.
func Outputs(instances []corpus.Instance, write func(corpus.Instance) corpus.Sentence) (sentences []corpus.Sentence) {
	for _, in := range instances {
		sentences = append(sentences, write(in))
	}
	return sentences
}

// Human answers as people did.
func Human(in corpus.Instance) corpus.Sentence { return in.Sentence }

// Copied answers with the reference.
func Copied(in corpus.Instance) corpus.Sentence { return in.Reference }

// Finite says whether a score is a number.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
