package manipulation

import (
	"math/rand/v2"

	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
)

// addNoise replaces words of the references with others from the batch. Each reference
// has its own rate: the ruined ones teach the model to read the record, and the
// nearly clean ones to follow the reference.
func (b *Batch) addNoise(rng *rand.Rand) {
	all := b.references.IDs
	for i := range b.references.Spans {
		words, rate := b.references.Sequence(i), b.model.network.Noise*rng.Float64()
		for j := range len(words) - 1 { // the end mark stays
			if other := all[rng.IntN(len(all))]; rng.Float64() < rate && other != decode.End {
				words[j] = other
			}
		}
	}
}

// easedIn leaves the references clean for the first updates. Noise from the start hides
// that they can be followed, and some seeds never find out.
type easedIn struct {
	joint
	updates int
}

func (e easedIn) Backpropagate(u Update) (float64, error) {
	e.clean = u.Number < e.updates
	return e.joint.Backpropagate(u)
}

// The shares of noisy examples that have only one source. Following a reference takes
// longer to learn than reading a record, so it gets more.
const (
	recordOnly    = 0.15
	referenceOnly = 0.3
)

// withhold lets some examples attend to one source only. The two compete in one softmax,
// and a source that lost early would otherwise never get the gradient to recover.
func (b *Batch) withhold(rng *rand.Rand) {
	all := b.memory
	b.memory = nn.Tokens{}
	for i, tuples := range b.copyable.Spans {
		rows := all.Sequence(i)
		switch draw, first := rng.Float64(), len(rows)-tuples.Len; {
		case draw < recordOnly:
			rows = rows[first:]
		case draw < recordOnly+referenceOnly:
			rows = rows[:first]
		}
		b.memory.Add(rows...)
	}
}
