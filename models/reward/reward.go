// Package reward holds the scorers of formalization. Systems are trained to raise
// them, and metrics report them, so both use this one copy.
package reward

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/internal/vectors"
	"github.com/ctrltext/ctrltext/models/ngram"
)

// The sizes of the models.
const (
	Order = 3
	Width = 100
)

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

// The levels of formality, which are the controls 1, 2 and 3 of Jain et al.
const (
	Default corpus.Control = "default"
	Mid     corpus.Control = "mid"
	High    corpus.Control = "high"
)

var (
	// Levels lists them, the least formal first.
	Levels = []corpus.Control{Default, Mid, High}
	// Raised lists those that change a sentence.
	Raised = Levels[1:]
)

// Level returns the level that the ratio of readabilities falls in.
func Level(input, output corpus.Sentence) corpus.Control {
	return Levels[Thresholds(SizeOf(input), SizeOf(output))]
}

// Rank numbers a level from 0. No level is the default one.
func Rank(level corpus.Control) int { return max(slices.Index(Levels, level), 0) }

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
		return w.Readability*SizeOf(y).Score() + w.Fluency*model.Score(words) + w.Relatedness*space.Relatedness(x.Words(), words)
	}
}
