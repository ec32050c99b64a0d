package ngram_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/models/ngram"
)

func TestBigramsByHand(t *testing.T) {
	model := ngram.Train(2, [][]string{{"a", "b"}, {"a", "b"}, {"b"}})
	// Bigrams: ^a 2, ab 2, b$ 3, ^b 1, so D = 1/(1+2·2).
	// Distinct predecessors: a 1, b 2, $ 1, so D = 2/(2+2·1). The base is 1/4.
	const d2, d1 = 1. / 5, 1. / 2
	unigram := func(count float64) float64 { return (max(count-d1, 0) + d1*3/4) / 4 }
	want := []float64{
		(2 - d2 + d2*2*unigram(1)) / 3, // a after the start
		(0 + d2*1*unigram(0)) / 2,      // an unknown word after a
		unigram(2),                     // b after an unknown word
		(3 - d2 + d2*1*unigram(1)) / 3, // the end after b
	}
	sentence, product := strings.Fields("a new b"), 1.0
	for i, got := range model.LogProbs(sentence) {
		product *= want[i]
		if math.Abs(math.Exp(got)-want[i]) > 1e-12 {
			t.Errorf("word %d: got %v, want %v", i, math.Exp(got), want[i])
		}
	}
	if got := model.LogProb(sentence); math.Abs(got-math.Log(product)) > 1e-12 {
		t.Errorf("the sentence: got %v, want %v", got, math.Log(product))
	}
}

func TestOrderSetsTheReach(t *testing.T) {
	training := [][]string{{"a", "x", "y", "b"}, {"c", "x", "y", "d"}}
	for order, tellsApart := range map[int]bool{3: false, 4: true} {
		model := ngram.Train(order, training)
		if gain := model.LogProb(training[0]) - model.LogProb([]string{"a", "x", "y", "d"}); (gain > 1e-9) != tellsApart {
			t.Errorf("order %d prefers the seen sentence by %v", order, gain)
		}
	}
}

func TestProbabilitiesSumToOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		training := rapid.SliceOf(rapid.SliceOfN(rapid.StringMatching("[a-d]"), 0, 8)).Draw(t, "training")
		model := ngram.Train(rapid.IntRange(1, 5).Draw(t, "order"), training)
		history := rapid.SliceOfN(rapid.StringMatching("[a-e]"), 0, 6).Draw(t, "history")

		words := append(slices.Compact(slices.Sorted(slices.Values(slices.Concat(training...)))), "unknown")
		sum := math.Exp(model.LogProbs(history)[len(history)])
		for _, word := range words {
			p := math.Exp(model.LogProbs(append(history, word))[len(history)])
			if p <= 0 {
				t.Fatalf("%q is impossible", word)
			}
			sum += p
		}
		if !(math.Abs(sum-1) < 1e-9) {
			t.Fatalf("the sum is %v", sum)
		}
	})
}
