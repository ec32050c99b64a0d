package bleu_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/metrics/internal/bleu"
)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		name  string
		pairs [][2]string // output, reference
		want  float64
	}{
		{"no sentences", nil, 0},
		{"empty output", [][2]string{{"", "a b c d"}}, 0},
		{"empty reference", [][2]string{{"a b c d", ""}}, 0},
		{"one word", [][2]string{{"a", "a b c d"}}, 0},
		{"no 4-gram matches", [][2]string{{"a b c x d", "a b c d"}}, 0},
		{"too long", [][2]string{{"a b c d x", "a b c d"}}, 100 * math.Pow(4./5*3/4*2/3*1/2, 0.25)},
		{"too short", [][2]string{{"a b c d", "a b c d e f"}}, 100 * math.Exp(1-6./4)},
		{"repeats are clipped", [][2]string{{"a a a a a", "a a a a"}}, 100 * math.Pow(4./5*3/4*2/3*1/2, 0.25)},
		{"counts are pooled", [][2]string{{"a b c d", "a b c d"}, {"x y", "x z w"}}, 100 * math.Exp(1-7./6) * math.Pow(5./6*3/4, 0.25)},
	} {
		var sum bleu.Stats
		for _, p := range c.pairs {
			stats := bleu.Count(strings.Fields(p[0]), strings.Fields(p[1]))
			floats.Add(sum[:], stats[:])
		}
		if got := sum.Score(); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func sentences(shortest int) *rapid.Generator[[]string] {
	return rapid.SliceOfN(rapid.StringMatching("[abc]"), shortest, 30)
}

func TestIdenticalCorporaScoreExactly100(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sum bleu.Stats
		for _, s := range rapid.SliceOfN(sentences(bleu.Order), 1, 5).Draw(t, "corpus") {
			stats := bleu.Count(s, s)
			floats.Add(sum[:], stats[:])
		}
		if sum.Score() != 100 {
			t.Fatal(sum.Score())
		}
	})
}

func TestCountAgreesWithCrossingOff(t *testing.T) {
	grams := func(words []string, n int) (all []string) {
		for i := n; i <= len(words); i++ {
			all = append(all, strings.Join(words[i-n:i], " "))
		}
		return all
	}
	rapid.Check(t, func(t *rapid.T) {
		output, reference := sentences(0).Draw(t, "output"), sentences(0).Draw(t, "reference")
		want := bleu.Stats{2 * bleu.Order: float64(len(reference))}
		for n := range bleu.Order {
			left := grams(reference, n+1)
			for _, g := range grams(output, n+1) {
				want[bleu.Order+n]++
				if i := slices.Index(left, g); i >= 0 {
					left = slices.Delete(left, i, i+1)
					want[n]++
				}
			}
		}
		if got := bleu.Count(output, reference); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
