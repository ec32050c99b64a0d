package models

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// The words that every model has after nn.Unknown.
const (
	startID = 1 + iota
	endID
)

// A vocabulary numbers what the training split holds.
type vocabulary struct {
	words    *nn.Vocabulary // of sentences, and values so that they can be written
	entities *nn.Vocabulary
	types    *nn.Vocabulary
	values   []int // the ids of the words that are values
}

func newVocabulary(train []corpus.Instance) *vocabulary {
	words, entities, types, values := nn.Counts{}, nn.Counts{}, nn.Counts{}, nn.Counts{}
	for _, in := range train {
		words.Add(in.Sentence...)
		words.Add(in.Reference...)
		for _, record := range [...]corpus.Record{in.Record, in.ReferenceRecord} {
			for _, t := range record {
				words.Add(t.Value)
				values.Add(t.Value)
				entities.Add(t.Entity)
				types.Add(t.Type)
			}
		}
	}
	v := &vocabulary{words: words.Vocabulary(endID, 1), entities: entities.Vocabulary(0, 1), types: types.Vocabulary(0, 1)}
	for value := range values {
		v.values = append(v.values, v.words.ID(value))
	}
	slices.Sort(v.values)
	return v
}

// outputID numbers the words that can be written about a record. A value that
// training lacks gets an id past the vocabulary, from its place in the record.
func (v *vocabulary) outputID(word string, record corpus.Record) int {
	id := v.words.ID(word)
	if id == nn.Unknown {
		if at := slices.IndexFunc(record, func(t corpus.Tuple) bool { return t.Value == word }); at >= 0 {
			return v.words.Len() + at
		}
	}
	return id
}

// word is the inverse of outputID.
func (v *vocabulary) word(id int, record corpus.Record) string {
	if id >= v.words.Len() {
		return record[id-v.words.Len()].Value
	}
	return v.words.Token(id)
}
