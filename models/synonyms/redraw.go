package synonyms

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
)

// Redraw returns Yₛ as the poster describes it: of a draft and k samples around it, the
// one with the highest G, whatever its level. A sample draws each word of more than three
// letters anew, from itself and all its synonyms alike. Only known words go or come.
//
// x itself cannot win. Its relatedness is 1, and that of any swap so much less that
// exploration would hardly ever leave it.
func (s *Sampler) Redraw(x, draft corpus.Sentence, known func(word string) bool, r *rand.Rand) corpus.Sentence {
	choices := make([][]string, len(draft))
	for i, word := range draft.Lower() {
		choices[i] = []string{word}
		if utf8.RuneCountInString(word) > 3 && known(word) && !IsName(draft, i) {
			choices[i] = append(choices[i], slices.DeleteFunc(s.thesaurus.anySynonyms(word), func(w string) bool { return !known(w) })...)
		}
	}
	best, highest := x, math.Inf(-1)
	for k := range 1 + s.settings.Samples {
		y := slices.Clone(draft)
		for i, words := range choices {
			if at := r.IntN(len(words)); k > 0 && at > 0 {
				y[i] = InCaseOf(draft[i], words[at])
			}
		}
		if score := s.score(x, y); score > highest && !slices.Equal(x, y) {
			best, highest = y, score
		}
	}
	return best
}

// anySynonyms returns the other words of the general text that share any sense with a
// word, in any part of speech. They are not inflected.
func (t *Thesaurus) anySynonyms(word string) (synonyms []string) {
	for _, form := range t.lexicon.Forms(word) {
		for _, sense := range t.lexicon.Senses(form.Lemma) {
			for _, other := range sense.Synset.Senses {
				if other.Text != word && t.counts[other.Text] > 0 && !strings.ContainsFunc(other.Text, notLetter) {
					synonyms = append(synonyms, other.Text)
				}
			}
		}
	}
	slices.Sort(synonyms)
	return slices.Compact(synonyms)
}
