package models

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
)

// A RoundTrip makes the examples of the style-transfer baselines. They train in both
// directions, so each instance gives two: (x, y) is sent to x′, and (x′, y′) to x.
type RoundTrip struct{ greedy *Searcher }

// NewRoundTrip returns a RoundTrip through the model's own greedy outputs.
func (m *Model) NewRoundTrip(maxLength int) RoundTrip {
	return RoundTrip{m.NewSearcher(Decoding{Beam: 1, MaxLength: maxLength})}
}

// Trips are the examples of one update, with one of each kind for each direction.
type Trips struct {
	References []corpus.Sentence
	// Reconstructions write y from (x, y).
	Reconstructions []Example
	// Transfers write ŷ, the model's own output, from (x′, y). They have no weight.
	Transfers []Example
	// Returns write y from (x, ŷ): back-translation.
	Returns []Example
}

// Make decodes the transfers. Reconstructions weigh 1 in all, and returns returnWeight.
func (r RoundTrip) Make(instances []corpus.Instance, returnWeight float32) (Trips, error) {
	var away []corpus.Input // each with its own record as the reference's
	for _, in := range instances {
		away = append(away, in.Input, corpus.Input{Record: in.ReferenceRecord, Reference: in.Sentence, ReferenceRecord: in.Record})
	}
	outputs, err := r.greedy.Generate(context.Background(), away) // one update is too short to interrupt
	if err != nil {
		return Trips{}, err
	}
	var t Trips
	share := 1 / float32(len(away))
	for i, in := range away {
		original, transferred := 2*i, 2*i+1
		t.References = append(t.References, in.Reference, outputs[i])
		t.Reconstructions = append(t.Reconstructions, Example{in.ReferenceRecord, original, in.Reference, share})
		t.Transfers = append(t.Transfers, Example{in.Record, original, outputs[i], 0})
		t.Returns = append(t.Returns, Example{in.ReferenceRecord, transferred, in.Reference, returnWeight * share})
	}
	return t, nil
}
