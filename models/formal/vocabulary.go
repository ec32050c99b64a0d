package formal

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// The words that every vocabulary has after nn.Unknown.
const (
	Start = 1 + iota
	End
)

// A Vocabulary numbers words, whatever their case.
type Vocabulary struct{ *nn.Vocabulary }

// NewVocabulary numbers the words that occur more than once. The others teach a
// network what to do with a word that it does not know.
func NewVocabulary(sentences []corpus.Sentence) Vocabulary {
	counts := nn.Counts{}
	for _, s := range sentences {
		counts.Add(s.Lower()...)
	}
	return Vocabulary{counts.Vocabulary(End, 2)}
}

func (v Vocabulary) has(word string) bool { return v.ID(strings.ToLower(word)) != nn.Unknown }

// IDs numbers a sentence, and ends it. An unknown word that source has too gets an id
// past the vocabulary, from its place there, by which it can be copied.
func (v Vocabulary) IDs(s, source corpus.Sentence) []int {
	ids := make([]int, 0, len(s)+1)
	for _, token := range s {
		id := v.ID(strings.ToLower(token))
		if id == nn.Unknown {
			if at := slices.IndexFunc(source, func(t string) bool { return strings.EqualFold(t, token) }); at >= 0 {
				id = v.Len() + at
			}
		}
		ids = append(ids, id)
	}
	return append(ids, End)
}

// known returns the ids as an embedding reads them.
func (v Vocabulary) known(ids ...int) []int {
	ids = slices.Clone(ids)
	for i, id := range ids {
		if id >= v.Len() {
			ids[i] = nn.Unknown
		}
	}
	return ids
}

// Shifted returns what a decoder reads while it writes ids.
func (v Vocabulary) Shifted(ids []int) []int {
	return v.known(append([]int{Start}, ids[:len(ids)-1]...)...)
}

// Greedy decodes n sentences a word at a time, and returns them without their ends. At
// each step it puts the last word of each live sentence in inputs, and asks for their next.
func (v Vocabulary) Greedy(inputs *nn.Tokens, n int, next func(step int, live []int) ([]int, error)) ([][]int, error) {
	written, live := make([][]int, n), nn.Span{Len: n}.Rows()
	last := slices.Repeat([][]int{{Start}}, n)
	inputs.Search.Start(1, 0)
	for step := 0; len(live) > 0; step++ {
		inputs.Reset()
		for _, ids := range last {
			inputs.Add(ids...)
		}
		words, err := next(step, live)
		if err != nil {
			return nil, err
		}
		var parents, left []int
		for row, i := range live {
			if last[i] = nil; words[row] != End {
				written[i], last[i] = append(written[i], words[row]), v.known(words[row])
				parents, left = append(parents, row), append(left, i)
			}
		}
		live = left
		inputs.Search.Advance(parents)
	}
	return written, nil
}
