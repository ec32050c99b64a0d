package manipulation

import (
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Model is p(ŷ | x, y′) of section 4.1: two encoders, and a decoder that attends
// to both and may copy from the record.
type Model struct {
	Engine *kernel.Engine

	network    Network
	vocabulary *vocabulary
	params     *nn.Params
	threads    func() int
	seed       uint64

	words              *nn.Embedding
	tuples             TupleEmbedding
	body               body
	generator          *nn.Dense
	copyKeys, copyGate *nn.Dense
}

// A body is the encoders and the decoder.
type body interface {
	encodeReferences(g *nn.Graph, words *nn.Node, tokens *nn.Tokens) *nn.Node
	encodeRecords(g *nn.Graph, tuples *nn.Node, tokens *nn.Tokens) *nn.Node
	// stateWidth is the width of the encoders' states.
	stateWidth() int
	// memoryMaps turn states into the keys and values of each layer of attention.
	memoryMaps() []*nn.Dense
	decode(g *nn.Graph, words *nn.Node, tokens *nn.Tokens, memories []nn.Memory) *nn.Node
}

func newModel(n Network, env *experiments.Env) (*Model, error) {
	engine, err := train.NewEngine(env)
	if err != nil {
		return nil, err
	}
	ps, v := nn.NewParams(env.Seed), newVocabulary(env.Train)
	m := &Model{Engine: engine, network: n, vocabulary: v, params: ps, threads: env.Threads, seed: env.Seed}
	m.words = ps.Embedding("words", v.words.Len(), n.Width)
	if n.Copy {
		m.generator, m.tuples = ps.Dense("generator", n.Width, v.words.Len()), m.NewTupleEmbedding(ps, n.Width)
	} else {
		// The generator must write the values. Sharing its table with them lets it learn
		// that once, where otherwise it would have to for each name and number.
		var table *nn.Embedding
		table, m.generator = ps.TiedEmbedding("generator", v.words.Len(), n.Width)
		m.tuples = m.tupleEmbedding(ps, table.Narrow(n.Width/2), n.Width)
	}
	if n.Blocks > 0 {
		m.body = newTransformer(ps, n)
	} else {
		m.body = newLSTM(ps, n)
	}
	if n.Copy {
		m.copyKeys, m.copyGate = ps.Linear("copy.keys", m.body.stateWidth(), n.Width), ps.Dense("copy.gate", n.Width, 1)
	}
	ps.MoveTo(engine)
	return m, nil
}

// A TupleEmbedding joins the embeddings of a tuple's three fields.
type TupleEmbedding struct{ values, types, entities *nn.Embedding }

// NewTupleEmbedding gives ½ of width to the value, ⅛ to the type and ⅜ to the entity.
func (m *Model) NewTupleEmbedding(ps *nn.Params, width int) TupleEmbedding {
	return m.tupleEmbedding(ps, ps.Embedding("values", m.vocabulary.words.Len(), width/2), width)
}

func (m *Model) tupleEmbedding(ps *nn.Params, values *nn.Embedding, width int) TupleEmbedding {
	v := m.vocabulary
	return TupleEmbedding{
		values:   values,
		types:    ps.Embedding("types", v.types.Len(), width/8),
		entities: ps.Embedding("entities", v.entities.Len(), width-width/2-width/8),
	}
}

// Apply embeds each tuple.
func (e TupleEmbedding) Apply(g *nn.Graph, r *Records) *nn.Node {
	return nn.Concat(g, e.values.Apply(g, &r.Values), e.types.Apply(g, &r.Types), e.entities.Apply(g, &r.Entities))
}

// An encoding is all that the decoder needs of the records and references.
type encoding struct {
	memories []nn.Memory
	copyKeys *nn.Node
}

func (m *Model) encode(g *nn.Graph, b *Batch) encoding {
	tuples := &b.records.Values
	records := m.body.encodeRecords(g, m.tuples.Apply(g, &b.records), tuples)
	var both *nn.Node
	if !m.network.IgnoreReference {
		both = nn.Stack(g, m.body.encodeReferences(g, m.words.Apply(g, &b.references), &b.references), records)
	}

	var e encoding
	maps := m.body.memoryMaps()
	for i, project := range maps {
		// Section 6.1: without a copy path, the last of several blocks sees only the record.
		if both == nil || !m.network.Copy && i > 0 && i == len(maps)-1 {
			e.memories = append(e.memories, nn.Memory{KeysAndValues: project.Apply(g, records), Rows: tuples})
		} else {
			e.memories = append(e.memories, nn.Memory{KeysAndValues: nn.Select(g, project.Apply(g, both), &b.memory), Rows: &b.memory})
		}
	}
	if m.network.Copy {
		e.copyKeys = nn.Tanh(g, m.copyKeys.Apply(g, records))
	}
	return e
}

// decode returns the states h, and the result of nn.Gate if the model copies.
func (m *Model) decode(g *nn.Graph, b *Batch, e encoding) (states, gated *nn.Node) {
	states = m.body.decode(g, m.words.Apply(g, &b.Inputs), &b.Inputs, e.memories)
	if m.network.Copy {
		pointer := nn.Point(g, states, e.copyKeys, &b.Inputs, &b.copyable)
		gated = nn.Gate(g, m.copyGate.Apply(g, states), pointer)
	}
	return states, gated
}

// minimize adds to g the weighted loss of the batch's examples, with coverage as the η
// of Eq. 6. It returns the decoder's states, whose rows are those of b.Inputs.
func (m *Model) minimize(g *nn.Graph, b *Batch, coverage float32) *nn.Node {
	states, gated := m.decode(g, b, m.encode(g, b))
	g.Minimize(m.generator.Likelihood(g, states, gated, &b.targets))
	if gated != nil && coverage > 0 {
		g.Minimize(g.Apply(&coverageOp{batch: b, weight: coverage}, gated))
	}
	return states
}

// banned returns the words that cannot be generated for a record with these values.
func (m *Model) banned(values []int) []int {
	banned := []int{nn.Unknown, decode.Start}
	switch {
	case !m.network.Copy:
	case m.network.Mask == MaskAll:
		banned = append(banned, m.vocabulary.values...)
	case m.network.Mask == MaskOwn:
		for _, id := range values {
			if id < m.generator.Outputs() {
				banned = append(banned, id)
			}
		}
	}
	return banned
}
