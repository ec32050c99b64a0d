package formal

import (
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
)

// A Vocabulary numbers words, whatever their case.
type Vocabulary struct{ decode.Vocabulary }

// NewVocabulary numbers the words that occur more than once. The others teach a
// network what to do with a word that it does not know.
func NewVocabulary(sentences []corpus.Sentence) Vocabulary {
	counts := nn.Counts{}
	for _, s := range sentences {
		counts.Add(s.Lower()...)
	}
	return Vocabulary{decode.NewVocabulary(counts, 2)}
}

func (v Vocabulary) has(word string) bool { return v.ID(strings.ToLower(word)) != nn.Unknown }

// IDs numbers a sentence whose words may be copied from source, and ends it.
func (v Vocabulary) IDs(s, source corpus.Sentence) []int {
	ids, source := make([]int, 0, len(s)+1), source.Lower()
	for _, token := range s {
		ids = append(ids, v.OutputID(strings.ToLower(token), source))
	}
	return append(ids, decode.End)
}

// Shifted returns what a decoder reads while it writes ids.
func (v Vocabulary) Shifted(ids []int) []int {
	return v.Known(append([]int{decode.Start}, ids[:len(ids)-1]...)...)
}
