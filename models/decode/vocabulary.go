package decode

import (
	"slices"

	"github.com/ctrltext/ctrltext/nn"
)

// The marks that every vocabulary has after nn.Unknown.
const (
	Start = 1 + iota
	End
)

// A Vocabulary numbers the words that a decoder writes. An unknown word that its source
// has gets an id past the vocabulary, from its place there, by which it can be copied.
type Vocabulary struct{ *nn.Vocabulary }

// NewVocabulary numbers the marks, and the words seen at least minCount times.
func NewVocabulary(counts nn.Counts, minCount int) Vocabulary {
	return Vocabulary{counts.Vocabulary(End, minCount)}
}

// OutputID numbers a word that may be copied from source.
func (v Vocabulary) OutputID(word string, source []string) int {
	id := v.ID(word)
	if id == nn.Unknown {
		if at := slices.Index(source, word); at >= 0 {
			return v.Len() + at
		}
	}
	return id
}

// Word is the inverse of OutputID.
func (v Vocabulary) Word(id int, source []string) string {
	if id >= v.Len() {
		return source[id-v.Len()]
	}
	return v.Token(id)
}

// Known returns ids as an embedding reads them.
func (v Vocabulary) Known(ids ...int) []int {
	ids = slices.Clone(ids)
	for i, id := range ids {
		if id >= v.Len() {
			ids[i] = nn.Unknown
		}
	}
	return ids
}

// Feed makes each sentence's latest words the inputs of a search's step.
func (v Vocabulary) Feed(inputs *nn.Tokens, latest [][]int) {
	inputs.Reset()
	for _, words := range latest {
		inputs.Add(v.Known(words...)...)
	}
}
