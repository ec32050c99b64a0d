package formality

import (
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/reward"
)

// FleschKincaid is the mean grade of the outputs, which the poster names but its code does
// not compute. The poster's datasets come with a dictionary, and have one sentence an output.
var FleschKincaid = scorer.Metric(1,
	experiments.Score{
		Name: "flesch_kincaid", Title: "Flesch–Kincaid", Aspect: experiments.Style, Value: scorer.Mean,
		Summary: "The school grade needed to read the output. Higher means longer words and sentences.",
	},
	experiments.Needs{}, func(data *corpus.Dataset) scorer.Each {
		if data.Language == nil || data.Language.Fetch != nil {
			return scorer.OfText("mean:outputs|syllables:spelling", func(_ corpus.Instance, output string) []float64 { return []float64{grade(output), 1} })
		}
		syllables := data.Language.Syllables()
		return scorer.Of("mean:sentences", func(_ corpus.Instance, y corpus.Sentence) []float64 {
			return []float64{reward.FleschKincaid(y.Words(), 1, syllables), 1}
		})
	})

var (
	// silent finds the endings that add no syllable, as in "walked" and "makes" but not "wanted" or "races".
	silent = regexp.MustCompile(`([aeiouy].*[^aeiouytd])ed$|([aeiouy].*[^aeiouyscgxzhl])es$|(.)'\pL+$`)
	word   = regexp.MustCompile(`[\pL\pN]+(?:['.,:][\pL\pN]+)*`)
)

// grade is that of ordinary text, which may hold several sentences.
func grade(output string) float64 {
	sentences, ended := 0, true
	for _, token := range (text.Tokenizer{}).Tokens(output) {
		if ended && corpus.IsWord(token) {
			sentences, ended = sentences+1, false
		}
		ended = ended || token == "." || token == "!" || token == "?"
	}
	words := word.FindAllString(strings.ToLower(strings.ReplaceAll(output, "’", "'")), -1)
	for i, w := range words {
		words[i] = silent.ReplaceAllString(w, "$1$2$3")
	}
	return reward.FleschKincaid(words, sentences, nil)
}
