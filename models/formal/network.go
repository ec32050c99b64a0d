package formal

import (
	"fmt"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An Encoder is a stack of bidirectional GRUs.
type Encoder [][2]nn.GRU

// NewEncoder adds an encoder whose inputs are in wide, and says how wide its states are.
func (s Shape) NewEncoder(ps *nn.Params, in int) (e Encoder, width int) {
	for i := range s.Layers {
		name := fmt.Sprint("encoder.", i)
		e = append(e, [2]nn.GRU{ps.GRU(name+".forward", in, s.Width/2), ps.GRU(name+".backward", in, s.Width/2)})
		in = s.Width / 2 * 2
	}
	return e, in
}

// Apply encodes x, whose rows are those of tokens.
func (e Encoder) Apply(g *nn.Graph, x *nn.Node, tokens *nn.Tokens) *nn.Node {
	for _, layer := range e {
		x = nn.Concat(g, layer[0].Apply(g, x, tokens), layer[1].ApplyReversed(g, x, tokens))
	}
	return x
}

// A Decoder is a stack of GRUs.
type Decoder []nn.GRU

// NewDecoder adds a decoder whose inputs are in wide.
func (s Shape) NewDecoder(ps *nn.Params, in int) (d Decoder) {
	for i := range s.Layers {
		d, in = append(d, ps.GRU(fmt.Sprint("decoder.", i), in, s.Width)), s.Width
	}
	return d
}

// Apply decodes x, whose rows are those of tokens.
func (d Decoder) Apply(g *nn.Graph, x *nn.Node, tokens *nn.Tokens) *nn.Node {
	for _, layer := range d {
		x = layer.Apply(g, x, tokens)
	}
	return x
}

// featureWidth is the width of the embedding of a control or a number of characters.
const featureWidth = 16

// A Network is p(Y | X, c): an encoder, and a decoder that attends to it and reads c at
// each step. Its other parts are additions.
type Network struct {
	Engine *kernel.Engine
	Params *nn.Params

	shape      Shape
	additions  Additions
	vocabulary Vocabulary
	threads    func() int

	words, lengths          *nn.Embedding
	controls, needs, allows *nn.Embedding
	encoder                 Encoder
	decoder                 Decoder
	memory, copyKeys, marks *nn.Dense
	output, gate, generator *nn.Dense
	norm                    nn.Norm
}

// NewNetwork returns an untrained network.
func (s Shape) NewNetwork(env *experiments.Env, v Vocabulary, a Additions) (*Network, error) {
	engine, err := train.NewEngine(env)
	if err != nil {
		return nil, err
	}
	ps := nn.NewParams(env.Seed)
	n := &Network{Engine: engine, Params: ps, shape: s, additions: a, vocabulary: v, threads: env.Threads}
	// These are the widths of what the encoder reads, and of what the decoder does besides its last word.
	read, given := s.Embedding, featureWidth
	n.words = ps.Embedding("words", v.Len(), s.Embedding)
	if a.has(lengths) {
		n.lengths, read = ps.Embedding("lengths", counted+1, featureWidth), read+featureWidth
	}
	n.controls = ps.Embedding("controls", len(reward.Levels), featureWidth)
	if a.has(countdown) {
		n.needs, n.allows = ps.Embedding("needs", counted+1, featureWidth), ps.Embedding("allows", counted+1, featureWidth)
		given += 2 * featureWidth
	}
	var state int
	n.encoder, state = s.NewEncoder(ps, read)
	if state += read; a.has(alignment) {
		given += state
	}
	n.memory = ps.Linear("memory", state, 2*s.Width)
	if a.has(pointer) {
		n.copyKeys, n.marks = ps.Linear("copy.keys", state, s.Width), ps.Linear("copy.marks", state, 2*featureWidth)
	}
	n.decoder = s.NewDecoder(ps, s.Embedding+given)
	n.output, n.norm = ps.Dense("output", 2*s.Width+given, s.Width), ps.Norm("output.norm", s.Width)
	if a.has(pointer) {
		n.gate = ps.Dense("copy.gate", s.Width, 1)
	}
	weights := len(ps.List)
	n.generator = ps.Dense("generator", s.Width, v.Len())
	if a.has(lengths) {
		// Unit k of the state starts out against words longer than k. Most are too rare for
		// the network to learn their lengths one by one.
		for id := range v.Len() {
			for k := range min(utf8.RuneCountInString(v.Token(id)), s.Width/4) {
				ps.List[weights].Value.Row(k)[id]--
			}
		}
	}
	return n, nil
}

// An encoding is all that the decoder needs of X.
type encoding struct {
	states, memory, copyKeys *nn.Node
	// A place's mark is part of its key, and of the query at the same place. So the pointer
	// starts out aligned, and can tell one unknown word from another.
	marks *nn.Node
}

func (n *Network) encode(g *nn.Graph, b *batch) (e encoding) {
	x := nn.Dropout(g, n.words.Apply(g, &b.sources), n.shape.Dropout)
	if n.additions.has(lengths) {
		x = nn.Concat(g, x, n.lengths.Apply(g, &b.lengths))
	}
	e.states = nn.Concat(g, n.encoder.Apply(g, x, &b.sources), x)
	if n.additions.has(pointer) {
		e.marks = nn.WithPositions(g, nn.Tanh(g, n.marks.Apply(g, e.states)), &b.sources)
	}
	if e.memory = n.memory.Apply(g, e.states); e.marks != nil {
		e.copyKeys = nn.Concat(g, nn.Tanh(g, n.copyKeys.Apply(g, e.states)), e.marks)
	}
	return e
}

// A decoding has a row for each of the decoder's steps.
type decoding struct {
	states *nn.Node
	// These are nil without a pointer.
	gate  *nn.Node // the logit of generating
	gated *nn.Node // the result of nn.Gate
}

func (n *Network) decode(g *nn.Graph, b *batch, e encoding) (d decoding) {
	parts := []*nn.Node{n.controls.Apply(g, &b.controls)}
	if n.additions.has(countdown) {
		parts = append(parts, n.needs.Apply(g, &b.needs), n.allows.Apply(g, &b.allows))
	}
	if n.additions.has(alignment) {
		parts = append(parts, nn.Select(g, e.states, &b.places))
	}
	given := nn.Concat(g, parts...)
	h := n.decoder.Apply(g, nn.Concat(g, nn.Dropout(g, n.words.Apply(g, &b.inputs), n.shape.Dropout), given), &b.inputs)
	context := nn.Attend(g, h, &b.inputs, nn.Memory{KeysAndValues: e.memory, Rows: &b.sources})
	// Copying asks nothing of these states, so unnormalised they can saturate for good in pretraining.
	d.states = nn.Tanh(g, n.norm.Apply(g, n.output.Apply(g, nn.Concat(g, h, context, given))))
	if n.additions.has(pointer) {
		d.gate = n.gate.Apply(g, d.states)
		query := nn.Concat(g, h, nn.Select(g, e.marks, &b.places))
		d.gated = nn.Gate(g, d.gate, nn.Point(g, query, e.copyKeys, &b.inputs, &b.sources))
	}
	return d
}

// A lossGraph computes the gradient of L₁, the negative log likelihood of Y.
type lossGraph struct {
	graph    *nn.Graph
	batch    *batch
	decoding decoding
	weight   float32
}

// newLossGraph returns a graph whose loss has the given weight.
func (n *Network) newLossGraph(weight float32) *lossGraph {
	g, b := nn.NewGraph(n.Engine), n.newBatch()
	d := n.decode(g, b, n.encode(g, b))
	g.Minimize(n.generator.Likelihood(g, d.states, d.gated, &b.targets))
	return &lossGraph{g, b, d, weight}
}

// backpropagate adds the gradient of the mean loss of some examples to the weights'.
func (t *lossGraph) backpropagate(examples []Example, seed uint64) (loss float64, err error) {
	t.batch.set(examples, t.weight/float32(len(examples)))
	return t.graph.Loss(seed)
}

// Likelihood is the objective of learning examples by L₁ alone.
func (n *Network) Likelihood(batches *train.Shuffle[Example]) train.Objective {
	l := n.newLossGraph(1)
	return func(u train.Update) (float64, error) { return l.backpropagate(batches.Batch(u.Number), u.Seed) }
}
