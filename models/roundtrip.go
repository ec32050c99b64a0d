package models

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// RoundTrip is the settings of the training that the style-transfer baselines share.
// It runs in both directions: (x, y) is sent to x′ and back, and (x′, y′) to x.
type RoundTrip struct {
	// BackTranslation is that loss's weight against reconstruction.
	BackTranslation float32 `json:"back_translation"`
	// Noise is the share of a sentence's words that are blanked before it is
	// reconstructed. Without it, copying the reference satisfies both losses, and the
	// model never learns to read the record.
	Noise float64 `json:"noise"`
}

// Check is the RoundTrip's part of a system's Validate.
func (r RoundTrip) Check() error {
	return errors.Join(Within("back_translation", r.BackTranslation, 0, 1000), Within("noise", r.Noise, 0, 1))
}

// Trips are the examples of one update, with one of each kind for each direction.
type Trips struct {
	References []corpus.Sentence
	// Reconstructions write y from x and a noisy y. They weigh 1 in all.
	Reconstructions []Example
	// Transfers write ŷ, the model's own output, from (x′, y). They have no weight,
	// and are left out unless asked for.
	Transfers []Example
	// Returns write y from (x, ŷ): back-translation.
	Returns []Example
}

// Trips decodes the transfers of a step with greedy, a searcher of width 1.
func (r RoundTrip) Trips(greedy *Searcher, step Step, withTransfers bool) (Trips, error) {
	var away []corpus.Input // each with its own record as the reference's
	for _, in := range step.Instances {
		away = append(away, in.Input, corpus.Input{Record: in.ReferenceRecord, Reference: in.Sentence, ReferenceRecord: in.Record})
	}
	outputs, err := greedy.Generate(context.Background(), away) // one update is too short to interrupt
	if err != nil {
		return Trips{}, err
	}
	var t Trips
	from := func(reference corpus.Sentence) int {
		t.References = append(t.References, reference)
		return len(t.References) - 1
	}
	rng, share := rand.New(rand.NewPCG(step.Seed, 1)), 1/float32(len(away))
	for i, in := range away {
		t.Reconstructions = append(t.Reconstructions, Example{in.ReferenceRecord, from(r.blank(in.Reference, rng)), in.Reference, share})
		t.Returns = append(t.Returns, Example{in.ReferenceRecord, from(outputs[i]), in.Reference, r.BackTranslation * share})
		if withTransfers {
			t.Transfers = append(t.Transfers, Example{in.Record, from(in.Reference), outputs[i], 0})
		}
	}
	return t, nil
}

// blank replaces some words with the empty token, which no vocabulary knows.
func (r RoundTrip) blank(s corpus.Sentence, rng *rand.Rand) corpus.Sentence {
	s = slices.Clone(s)
	for i := range s {
		if rng.Float64() < r.Noise {
			s[i] = ""
		}
	}
	return s
}
