// Package reward holds the scorers of formalization. Systems are trained to raise
// them, and metrics report them, so both use this one copy.
package reward

import (
	"errors"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/metrics/ngram"
	"github.com/ctrltext/ctrltext/metrics/readability"
	"github.com/ctrltext/ctrltext/metrics/vectors"
)

// The sizes of the models.
const (
	Order = 3
	Width = 100
)

// ErrNoLanguage is for a dataset whose Language is nil.
var ErrNoLanguage = errors.New("this is for formalization, and needs a dataset with general text and a lexicon, such as formalization")

// Words returns the words of each sentence.
func Words(text []corpus.Sentence) [][]string {
	words := make([][]string, len(text))
	for i, s := range text {
		words[i] = s.Words()
	}
	return words
}

// Model returns the language model of the general text.
var Model = corpus.PerLanguage(func(l *corpus.Language) *ngram.Model { return ngram.Train(Order, Words(l.Text())) })

// Space returns the language's word vectors, or else learns them from its general text.
var Space = corpus.PerLanguage(func(l *corpus.Language) vectors.Space {
	if l.Vectors != nil {
		return l.Vectors
	}
	return vectors.Train(Words(l.Text()), Width)
})

// Level returns the level that the ratio of readabilities falls in.
func Level(input, output corpus.Sentence) corpus.Level {
	return corpus.Levels()[readability.Control(readability.SizeOf(input), readability.SizeOf(output))]
}

// Control numbers a level from 0. No level is the default one.
func Control(level corpus.Level) int { return max(slices.Index(corpus.Levels(), level), 0) }

// Weights are the β of the cumulative score.
type Weights struct {
	Readability float64 `json:"readability_weight"`
	Fluency     float64 `json:"fluency_weight"`
	Relatedness float64 `json:"relatedness_weight"`
}

// G returns the poster's cumulative score of an output y for an input x.
func (w Weights) G(l *corpus.Language) func(x, y corpus.Sentence) float64 {
	model, space := Model(l), Space(l)
	return func(x, y corpus.Sentence) float64 {
		words := y.Words()
		return w.Readability*readability.SizeOf(y).Score() + w.Fluency*model.Score(words) + w.Relatedness*space.Relatedness(x.Words(), words)
	}
}
