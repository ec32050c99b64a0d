package vectors_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/models/internal/vectors"
	"github.com/ctrltext/ctrltext/models/reward"
)

func TestRelatedness(t *testing.T) {
	space := vectors.Space{"the": {0, 9}, "kid": {1, 0}, "child": {3, 4}}
	for pair, want := range map[[2]string]float64{
		{"the kid", "the child"}:   0.6,
		{"the kid", "the kid"}:     1,
		{"quux", "quux"}:           1,
		{"the kid", "the quux"}:    0,
		{"the kid", ""}:            0,
		{"kid", "kid child"}:       math.Sqrt(0.5),
		{"kid quux", "child zorp"}: 0.6,
	} {
		if got := space.Relatedness(strings.Fields(pair[0]), strings.Fields(pair[1])); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q: got %v, want %v", pair, got, want)
		}
	}
}

func TestWordsOfOneUseAreClose(t *testing.T) {
	space := vectors.Train(reward.Words(corpustest.Load(t, "sample-formalization").Language.Text()), 8)
	alike := func(a, b string) float64 { return space.Relatedness([]string{a}, []string{b}) }
	for _, c := range [][3]string{{"kid", "doctor", "often"}, {"big", "odd", "needs"}, {"car", "house", "my"}} {
		if near, far := alike(c[0], c[1]), alike(c[0], c[2]); near < far+0.3 {
			t.Errorf("%q: %.2f and %.2f", c, near, far)
		}
	}
	if len(vectors.Train(nil, 8)) != 0 {
		t.Error("vectors from no text")
	}
}
