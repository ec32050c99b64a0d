package manipulation

import (
	"math/rand/v2"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
)

// An Example asks the model to write Target from a record and a reference.
type Example struct {
	Record    corpus.Record
	Reference int // an index among the batch's references, which are encoded once each
	Target    corpus.Sentence
	// Weight multiplies the example's loss. With 0, only its states are computed.
	Weight float32
}

// Records is a batch of records, with one row a tuple.
type Records struct{ Values, Types, Entities nn.Tokens }

// A Batch is examples as ids. A model's graphs read it each time they run.
type Batch struct {
	model *Model
	clean bool // puts off the network's noise

	references nn.Tokens
	records    Records
	memory     nn.Tokens  // each example's rows among the references' and then the records'
	copyable   nn.Tokens  // the output id of each tuple's value
	values     [][]string // of each example's record
	banned     [][]int    // the words that each example cannot generate

	// Inputs has the decoder's rows: the start mark, then the target.
	Inputs  nn.Tokens
	targets []nn.Target // the target, then the end mark
}

// hideRate is the share of values that a batch shows to a copying model as unknown,
// which teaches it to place names and numbers that it has never seen.
const hideRate = 0.02

// Set fills the batch for training.
func (b *Batch) Set(references []corpus.Sentence, examples []Example, seed uint64) {
	v := b.model.vocabulary
	hidden := map[string]bool{}
	rng := rand.New(rand.NewPCG(seed, 0))
	if b.model.network.Copy {
		for _, id := range v.values {
			if rng.Float64() < hideRate {
				hidden[v.words.Token(id)] = true
			}
		}
	}
	b.setSources(references, examples, hidden, seed)
	if b.model.network.Noise > 0 && !b.model.network.IgnoreReference {
		if !b.clean {
			b.addNoise(rng)
		}
		b.withhold(rng)
	}
	b.Inputs.Reset()
	b.targets = b.targets[:0]
	for i, e := range examples {
		expect := func(word int) {
			b.targets = append(b.targets, nn.Target{Word: word, Weight: e.Weight, Banned: b.banned[i], Copyable: b.copyable.Sequence(i)})
		}
		b.Inputs.Add(append([]int{decode.Start}, ids(v.words.Vocabulary, e.Target, hidden)...)...)
		for _, word := range e.Target {
			expect(v.words.OutputID(word, b.values[i]))
		}
		expect(decode.End)
	}
}

func ids(v *nn.Vocabulary, tokens []string, hidden map[string]bool) []int {
	result := make([]int, len(tokens), len(tokens)+1)
	for i, token := range tokens {
		if !hidden[token] {
			result[i] = v.ID(token)
		}
	}
	return result
}

// setSources fills what the encoders read. The seed orders shuffled tuples.
func (b *Batch) setSources(references []corpus.Sentence, examples []Example, hidden map[string]bool, seed uint64) {
	v := b.model.vocabulary
	b.references.Reset()
	for _, reference := range references {
		b.references.Add(append(ids(v.words.Vocabulary, reference, hidden), decode.End)...)
	}
	b.records.Reset()
	b.memory.Reset()
	b.copyable.Reset()
	b.banned, b.values = b.banned[:0], b.values[:0]
	for i, e := range examples {
		if b.model.network.ShuffleTuples {
			e.Record = shuffled(e.Record, seed)
		}
		b.records.add(v, e.Record, hidden)
		values, source := make([]int, len(e.Record)), e.Record.Values()
		for j, value := range source {
			values[j] = v.words.OutputID(value, source)
		}
		b.copyable.Add(values...)
		b.banned, b.values = append(b.banned, b.model.banned(values)), append(b.values, source)
		if !b.model.network.IgnoreReference {
			tuples := b.copyable.Spans[i]
			tuples.Start += len(b.references.IDs)
			b.memory.Add(append(b.references.Spans[e.Reference].Rows(), tuples.Rows()...)...)
		}
	}
}

// Reset empties the batch.
func (r *Records) Reset() {
	r.Values.Reset()
	r.Types.Reset()
	r.Entities.Reset()
}

// Add appends a record, numbered as m numbers it.
func (r *Records) Add(m *Model, record corpus.Record) { r.add(m.vocabulary, record, nil) }

func (r *Records) add(v *vocabulary, record corpus.Record, hidden map[string]bool) {
	var values, types, entities []string
	for _, t := range record {
		values, types, entities = append(values, t.Value), append(types, t.Type), append(entities, t.Entity)
	}
	r.Values.Add(ids(v.words.Vocabulary, values, hidden)...)
	r.Types.Add(ids(v.types, types, nil)...)
	r.Entities.Add(ids(v.entities, entities, hidden)...)
}
