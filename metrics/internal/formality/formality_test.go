package formality_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/bleu"
	"github.com/ctrltext/ctrltext/metrics/internal/formality"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
	"github.com/ctrltext/ctrltext/models/reward"
)

func TestControlAgreement(t *testing.T) {
	var instances []corpus.Instance
	var written []corpus.Sentence
	for _, c := range []struct {
		level  corpus.Control
		output string
	}{{reward.Mid, "the children ran home early"}, {reward.Mid, "the kids hurried home early"}, {reward.High, "the youngsters ran home early"}, {reward.Mid, "the kids raced home early"}} {
		instances = append(instances, corpus.Instance{Input: corpus.Input{Reference: corpus.Fields("the kids ran home early"), Control: c.level}})
		written = append(written, corpus.Fields(c.output))
	}
	// Of 23 characters, 2 more are mid, and 3 or more are high.
	if got := metricstest.Prepare(t, formality.ControlAgreement, corpustest.Load(t, "sample-formalization"))(instances, written); got != 50 {
		t.Errorf("got %v", got)
	}
}

func TestFluencyFallsWithDisorderAndRepeats(t *testing.T) {
	data := corpustest.Load(t, "sample-formalization")
	for name, spoil := range map[string]func(corpus.Sentence) corpus.Sentence{
		"reversed": func(s corpus.Sentence) corpus.Sentence { s = slices.Clone(s); slices.Reverse(s); return s },
		"doubled":  func(s corpus.Sentence) corpus.Sentence { return slices.Concat(s, s) },
		"empty":    func(corpus.Sentence) corpus.Sentence { return nil },
	} {
		for _, m := range []experiments.Metric{formality.LMScore, formality.HeldOutPerplexity} {
			score := metricstest.Prepare(t, m, data)
			clean := score(data.Test, metricstest.Outputs(data.Test, metricstest.Copied))
			spoilt := score(data.Test, metricstest.Outputs(data.Test, func(in corpus.Instance) corpus.Sentence { return spoil(in.Reference) }))
			if !metricstest.Finite(spoilt) || (spoilt > clean) != m.Scores[0].LowerIsBetter {
				t.Errorf("%s goes from %v to %v when %s", m.Name, clean, spoilt, name)
			}
		}
	}
}

func TestCopyingRealSimplifications(t *testing.T) {
	data := corpustest.Load(t, "simplification")
	if sizes := []int{len(data.Train), len(data.Dev), len(data.Test)}; !slices.Equal(sizes, []int{15_200, 800, 359}) {
		t.Errorf("the splits have %v pairs", sizes)
	}
	// This was measured independently, in lower case.
	if got := metricstest.Prepare(t, bleu.Answers, data)(data.Test, metricstest.Outputs(data.Test, metricstest.Copied)); math.Abs(got-59.1) > 0.05 {
		t.Errorf("BLEU is %v", got)
	}
}
