package manipulation

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
)

// A vocabulary numbers what the training split holds.
type vocabulary struct {
	words    decode.Vocabulary // of sentences, and values so that they can be written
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
	v := &vocabulary{words: decode.NewVocabulary(words, 1), entities: entities.Vocabulary(0, 1), types: types.Vocabulary(0, 1)}
	for value := range values {
		v.values = append(v.values, v.words.ID(value))
	}
	slices.Sort(v.values)
	return v
}
