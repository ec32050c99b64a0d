package skyline_test

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/baselines/internal/skyline"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/models/modeltest"
)

func TestLearnsItsAnswers(t *testing.T) {
	data := corpustest.Load(t, "sample-simplification")
	for _, split := range [][]corpus.Instance{data.Train, data.Test} {
		for i, in := range split {
			split[i].Sentence = slices.Concat(corpus.Fields("indeed ,"), in.Reference)
		}
	}
	system := modeltest.Configure(t, skyline.Method, `{"embedding": 24, "width": 32, "batch": 16, "learning_rate": 0.02, "updates": 400}`)
	g, err := system.Fit(t.Context(), modeltest.Env(t, data))
	if err != nil {
		t.Fatal(err)
	}
	if r := modeltest.Try(t, g, data.Test, ""); r.BLEU < 90 {
		t.Errorf("BLEU is %.1f, with outputs such as %q", r.BLEU, r.Outputs[0])
	}
}
