package manipulation

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/train"
)

// StyleTransfer is the settings that the style-transfer baselines share. They train in
// both directions: (x, y) is sent to x′ and back, and (x′, y′) to x.
type StyleTransfer struct {
	Recipe
	// BackTranslation is that loss's weight against reconstruction.
	BackTranslation float32 `json:"back_translation"`
}

// DefaultStyleTransfer does not copy. It has noise, because otherwise repeating the
// reference satisfies both losses, and the model never learns to read the record.
func DefaultStyleTransfer(backTranslation float32) StyleTransfer {
	r := StyleTransfer{DefaultRecipe(), backTranslation}
	r.Copy, r.Noise = false, 0.7
	return r
}

// Validate refuses settings that cannot work.
func (r StyleTransfer) Validate() error {
	return errors.Join(r.Recipe.Validate(), train.Within("back_translation", r.BackTranslation, 0, 1000))
}

// Translations are the examples of one direction, with one of each kind for each instance.
type Translations struct {
	References []corpus.Sentence
	// Reconstructions write y from (x, y). Both directions weigh 1 in all.
	Reconstructions []Example
	// Transfers write ŷ, the model's own output, from (x′, y). They have no weight.
	Transfers []Example
	// Returns write y from (x, ŷ): back-translation.
	Returns []Example
	Seed    uint64
}

// A Translator back-translates through a model's greedy outputs.
type Translator struct {
	greedy *Searcher
	weight float32 // of the returns
}

// NewTranslator returns a translator for m.
func (r StyleTransfer) NewTranslator(m *Model) Translator {
	return Translator{m.NewSearcher(Decoding{Beam: 1, MaxLength: r.MaxLength}), r.BackTranslation}
}

// BothWays calls learn with each direction in turn, which takes half the memory of
// both at once, and returns the sum of the losses.
func (t Translator) BothWays(u Update, learn func(Translations) (float64, error)) (total float64, err error) {
	var ways [2][]corpus.Input // each with its own record as the reference's
	for _, in := range u.Instances {
		ways[0] = append(ways[0], in.Input)
		ways[1] = append(ways[1], corpus.Input{Record: in.ReferenceRecord, Reference: in.Sentence, ReferenceRecord: in.Record})
	}
	for way, seed := range [...]uint64{u.Seed, ^u.Seed} {
		outputs, err := t.greedy.Generate(context.Background(), ways[way]) // one update is too short to interrupt
		if err != nil {
			return 0, err
		}
		examples, share := Translations{Seed: seed}, 1/float32(2*len(outputs))
		for i, in := range ways[way] {
			original, transferred := 2*i, 2*i+1
			examples.References = append(examples.References, in.Reference, outputs[i])
			examples.Reconstructions = append(examples.Reconstructions, Example{in.ReferenceRecord, original, in.Reference, share})
			examples.Transfers = append(examples.Transfers, Example{in.Record, original, outputs[i], 0})
			examples.Returns = append(examples.Returns, Example{in.ReferenceRecord, transferred, in.Reference, t.weight * share})
		}
		loss, err := learn(examples)
		if err != nil {
			return 0, err
		}
		total += loss
	}
	return total, nil
}
