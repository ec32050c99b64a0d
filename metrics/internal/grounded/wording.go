package grounded

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// wording has the bits of surprise in each word, by the share of the training sentences that hold it.
type wording struct {
	bits   map[string]float64
	unseen float64
}

// halving is the bits that halve an excuse: about five usual words, or one that training lacks and a usual one.
const halving = 20

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !corpus.IsWord(string(r)) })
}

// newWording leaves out the sentences' own values, which are facts and not wording.
func newWording(data *corpus.Dataset) wording {
	counts := map[string]float64{}
	for _, in := range data.Train {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(ownWords(in.Sentence, in.Record)))) {
			counts[word]++
		}
	}
	w := wording{counts, math.Log2(float64(len(data.Train) + 2))}
	for word, n := range counts {
		w.bits[word] = w.unseen - math.Log2(n+1)
	}
	return w
}

func ownWords(y corpus.Sentence, x corpus.Record) []string {
	values := x.Values()
	return wordsOf(slices.DeleteFunc(slices.Clone(y), func(token string) bool { return slices.Contains(values, token) || corpus.IsQuantity(token) }).String())
}

// excuse is 1 for an output whose words all come from its record or its reference's own wording, and falls with each other word.
func (w wording) excuse(in corpus.Input, output string) float64 {
	given, bits := ownWords(in.Reference, in.ReferenceRecord), 0.0
	for _, t := range in.Record {
		given = append(given, wordsOf(t.Value+" "+t.Entity)...)
	}
	for _, word := range wordsOf(output) {
		if !slices.Contains(given, word) {
			given, bits = append(given, word), bits+cmp.Or(w.bits[word], w.unseen)
		}
	}
	return math.Exp2(-bits / halving)
}
