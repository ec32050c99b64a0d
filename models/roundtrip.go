package models

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/corpus"
)

// RoundTrip is the settings that the style-transfer baselines share. They train in
// both directions: (x, y) is sent to x′ and back, and (x′, y′) to x.
type RoundTrip struct {
	Recipe
	// BackTranslation is that loss's weight against reconstruction.
	BackTranslation float32 `json:"back_translation"`
}

// DefaultRoundTrip does not copy. It has noise, because otherwise repeating the
// reference satisfies both losses, and the model never learns to read the record.
func DefaultRoundTrip(backTranslation float32, passes Passes) RoundTrip {
	r := RoundTrip{DefaultRecipe(), backTranslation}
	r.Copy, r.Noise, r.Passes = false, 0.7, passes
	return r
}

// Validate refuses settings that cannot work.
func (r RoundTrip) Validate() error {
	return errors.Join(r.Recipe.Validate(), Within("back_translation", r.BackTranslation, 0, 1000))
}

// Trips are the examples of one direction, with one of each kind for each instance.
type Trips struct {
	References []corpus.Sentence
	// Reconstructions write y from (x, y). Both directions weigh 1 in all.
	Reconstructions []Example
	// Transfers write ŷ, the model's own output, from (x′, y). They have no weight.
	Transfers []Example
	// Returns write y from (x, ŷ): back-translation.
	Returns []Example
	Seed    uint64
}

// A Traveller makes trips through a model's greedy outputs.
type Traveller struct {
	greedy *Searcher
	weight float32 // of the returns
}

// NewTraveller returns a traveller for m.
func (r RoundTrip) NewTraveller(m *Model) Traveller {
	return Traveller{m.NewSearcher(Decoding{Beam: 1, MaxLength: r.MaxLength}), r.BackTranslation}
}

// BothWays calls learn with each direction in turn, which takes half the memory of
// both at once, and returns the sum of the losses.
func (t Traveller) BothWays(step Step, learn func(Trips) (float64, error)) (total float64, err error) {
	var ways [2][]corpus.Input // each with its own record as the reference's
	for _, in := range step.Instances {
		ways[0] = append(ways[0], in.Input)
		ways[1] = append(ways[1], corpus.Input{Record: in.ReferenceRecord, Reference: in.Sentence, ReferenceRecord: in.Record})
	}
	for way, seed := range [...]uint64{step.Seed, ^step.Seed} {
		outputs, err := t.greedy.Generate(context.Background(), ways[way]) // one update is too short to interrupt
		if err != nil {
			return 0, err
		}
		trips, share := Trips{Seed: seed}, 1/float32(2*len(outputs))
		for i, in := range ways[way] {
			original, transferred := 2*i, 2*i+1
			trips.References = append(trips.References, in.Reference, outputs[i])
			trips.Reconstructions = append(trips.Reconstructions, Example{in.ReferenceRecord, original, in.Reference, share})
			trips.Transfers = append(trips.Transfers, Example{in.Record, original, outputs[i], 0})
			trips.Returns = append(trips.Returns, Example{in.ReferenceRecord, transferred, in.Reference, t.weight * share})
		}
		loss, err := learn(trips)
		if err != nil {
			return 0, err
		}
		total += loss
	}
	return total, nil
}
