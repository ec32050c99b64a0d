package reward

import (
	"strings"
	"unicode/utf8"
)

// A Size is what the authors' readability depends on.
type Size struct {
	Characters int // the spaces between tokens included
	Tokens     int
}

// SizeOf measures a sentence.
func SizeOf(tokens []string) Size {
	s := Size{max(len(tokens)-1, 0), len(tokens)}
	for _, token := range tokens {
		s.Characters += utf8.RuneCountInString(token)
	}
	return s
}

// Score is readability as the code of Jain et al. computes it: characters ÷ tokens ÷ 10.
func (s Size) Score() float64 { return float64(s.Characters) / float64(10*max(s.Tokens, 1)) }

// thresholds are ρ₁ and ρ₂ in percent, so that a ratio on one of them is exact.
var thresholds = [...]int{105, 110}

// Thresholds returns 0, 1 or 2: how many of ρ₁ and ρ₂ the ratio of the output's score
// to the input's has reached.
func Thresholds(input, output Size) (control int) {
	for _, percent := range thresholds {
		if output.Tokens > 0 && 100*output.Characters*input.Tokens >= percent*input.Characters*output.Tokens {
			control++
		}
	}
	return control
}

// Needs returns the fewest characters that the sentence must gain, in as many
// tokens, to reach the control 1 or 2.
func (s Size) Needs(control int) int { return (s.Characters*(thresholds[control-1]-100) + 99) / 100 }

// FleschKincaid returns the school grade of the words of some sentences (Kincaid et al.,
// 1975), or 0 if there are none. Those that the dictionary lacks are counted by their spelling.
func FleschKincaid(words []string, sentences int, dictionary map[string]int) float64 {
	if len(words) == 0 {
		return 0
	}
	syllables := 0
	for _, word := range words {
		n, ok := dictionary[word]
		if !ok {
			n = guessSyllables(word)
		}
		syllables += n
	}
	return 0.39*float64(len(words))/float64(max(sentences, 1)) + 11.8*float64(syllables)/float64(len(words)) - 15.59
}

// guessSyllables counts runs of vowels, less a silent e.
func guessSyllables(word string) int {
	n := len(strings.FieldsFunc(word, func(r rune) bool { return !strings.ContainsRune("aeiouy", r) }))
	if len(word) > 1 && word[len(word)-1] == 'e' && !strings.ContainsRune("aeiouyl", rune(word[len(word)-2])) {
		n--
	}
	return max(n, 1)
}
