package ngram

import (
	"math"
	"slices"
)

// Score is the fluency of Jain et al.: −10 ÷ log₁₀ p, divided by a penalty for
// repeats, which here is words ÷ distinct words. It is at most 1, and 0 for no words.
func (m *Model) Score(sentence []string) float64 {
	if len(sentence) == 0 {
		return 0
	}
	distinct := 0
	for i, word := range sentence {
		if !slices.Contains(sentence[:i], word) {
			distinct++
		}
	}
	return min(-10*math.Ln10/m.LogProb(sentence), 1) * float64(distinct) / float64(len(sentence))
}
