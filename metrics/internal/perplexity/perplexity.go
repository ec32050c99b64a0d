// Package perplexity scores fluency with n-gram models.
package perplexity

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/ngram"
)

const order = 4

// Metric measures fluency with a Kneser–Ney model of the training sentences y,
// in which values are replaced by their types. A value reads the same whether or
// not it is in x, so a false sentence can be as fluent as a true one.
//
// References are often training sentences, and a model that had learned y′ would
// reward copying it. So each half of the training split has a model, and an output
// is read by the one that has not seen its reference.
var Metric = scorer.Metric(1,
	experiments.Score{
		Name: "perplexity", Title: "Perplexity", Aspect: experiments.Fluency, LowerIsBetter: true, Value: Value,
		Summary: "How unusual the wording is to a model of the training sentences. It ignores whether the facts are right.",
	},
	experiments.Needs{Task: corpus.Describe}, prepare)

func prepare(data *corpus.Dataset) scorer.Each {
	classes := learnClasses(data.Train)
	var halves [2][][]string
	for _, in := range data.Train {
		h := half(in.Sentence)
		halves[h] = append(halves[h], classes.apply(in.Sentence, nil))
	}
	models := [2]*ngram.Model{ngram.Train(order, halves[0]), ngram.Train(order, halves[1])}
	signature := fmt.Sprintf("order:%d|smooth:kneser-ney|case:kept|values:types|folds:2", order)
	return scorer.Of(signature, func(in corpus.Instance, output corpus.Sentence) []float64 {
		return Surprise(models[1-half(in.Reference)], classes.apply(output, slices.Concat(in.Record, in.ReferenceRecord)))
	})
}

// Surprise returns the statistics of perplexity: −log p, and the number of predictions.
func Surprise(model *ngram.Model, words []string) []float64 {
	return []float64{-model.LogProb(words), float64(len(words) + 1)}
}

// Value is the perplexity of summed statistics.
func Value(sum []float64) float64 { return math.Exp(scorer.Mean(sum)) }

// half puts a sentence in half 0 or 1 of the training split, by its text.
func half(s corpus.Sentence) uint32 { return crc32.ChecksumIEEE([]byte(s.String())) % 2 }

// valueClasses maps each value of the training records to the word that the
// language model sees for it.
type valueClasses map[string]string

// class names a set of types. The space keeps it apart from every token.
func class(types ...string) string { return " " + strings.Join(types, " ") }

// learnClasses gives each value the class of its usual types. A value with two
// uses, such as "high" for a price and a rating, thus gets a class of its own.
func learnClasses(train []corpus.Instance) valueClasses {
	type use struct{ value, typ string }
	uses, commonest := map[use]int{}, map[string]int{}
	for _, in := range train {
		for _, t := range in.Record {
			uses[use{t.Value, t.Type}]++
		}
	}
	for u, n := range uses {
		commonest[u.value] = max(commonest[u.value], n)
	}
	types := map[string][]string{}
	for u, n := range uses {
		if 10*n >= commonest[u.value] { // rarer uses are mostly errors of annotation
			types[u.value] = append(types[u.value], u.typ)
		}
	}
	classes := valueClasses{}
	for value, usual := range types {
		slices.Sort(usual)
		classes[value] = class(usual...)
	}
	return classes
}

// apply replaces the values in a sentence. All numbers share a class, because only
// a record could tell their types. The tuples serve for values that are new.
func (c valueClasses) apply(s corpus.Sentence, tuples corpus.Record) []string {
	words := slices.Clone(s)
	for i, token := range s {
		if corpus.IsNumber(token) {
			words[i] = class()
		} else if known, ok := c[token]; ok {
			words[i] = known
		} else if j := slices.IndexFunc(tuples, func(t corpus.Tuple) bool { return t.Value == token }); j >= 0 {
			words[i] = class(tuples[j].Type)
		}
	}
	return words
}
