package mueller

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A network is the encoder E, the decoder D and the predictor F of the outcome.
type network struct {
	system
	engine     *kernel.Engine
	params     *nn.Params
	train      []corpus.Sentence
	longest    int
	vocabulary formal.Vocabulary

	words                     *nn.Embedding
	encoder                   formal.Encoder
	mean, logVariance         *nn.Dense
	decoder                   formal.Decoder
	output, generator         *nn.Dense
	outcomeHidden, outcomeOut *nn.Dense
}

func (s system) newNetwork(env *experiments.Env) (*network, error) {
	engine, err := train.NewEngine(env)
	if err != nil {
		return nil, err
	}
	instances, err := s.Training(env)
	if err != nil {
		return nil, err
	}
	ps := nn.NewParams(env.Seed)
	n := &network{system: s, engine: engine, params: ps, train: formal.Inputs(instances), longest: formal.Longest(instances)}
	n.vocabulary = formal.NewVocabulary(n.train)
	// One table for reading and writing makes a word far quicker to learn.
	n.words, n.generator = ps.TiedEmbedding("words", n.vocabulary.Len(), s.Embedding)
	var state int
	n.encoder, state = s.NewEncoder(ps, s.Embedding)
	n.mean, n.logVariance = ps.Dense("mean", 2*state, s.Latent), ps.Dense("log_variance", 2*state, s.Latent)
	n.decoder, n.output = s.NewDecoder(ps, s.Embedding+s.Latent), ps.Dense("output", s.Width+s.Latent, s.Embedding)
	n.outcomeHidden, n.outcomeOut = ps.Dense("outcome.hidden", s.Latent, s.Width), ps.Dense("outcome", s.Width, 1)
	return n, nil
}

// sentences are what the encoder reads.
type sentences struct{ tokens, firsts, lasts nn.Tokens }

func (s *sentences) set(ids [][]int) {
	s.tokens.Reset()
	s.firsts.Reset()
	s.lasts.Reset()
	for _, sentence := range ids {
		s.firsts.Add(len(s.tokens.IDs))
		s.tokens.Add(sentence...)
		s.lasts.Add(len(s.tokens.IDs) - 1)
	}
}

// summarise returns a row for each sentence, which holds the last state of each direction.
func (n *network) summarise(g *nn.Graph, s *sentences) *nn.Node {
	states := n.encoder.Apply(g, n.words.Apply(g, &s.tokens), &s.tokens)
	return nn.Concat(g, nn.Select(g, states, &s.firsts), nn.Select(g, states, &s.lasts))
}

// decode returns the generator's input for each row of inputs. owners has the row of z for each.
func (n *network) decode(g *nn.Graph, z *nn.Node, inputs, owners *nn.Tokens) *nn.Node {
	code := nn.Select(g, z, owners)
	h := n.decoder.Apply(g, nn.Concat(g, nn.Dropout(g, n.words.Apply(g, inputs), n.Dropout), code), inputs)
	return n.output.Apply(g, nn.Concat(g, h, code))
}

// predict is F.
func (n *network) predict(g *nn.Graph, z *nn.Node) *nn.Node {
	return n.outcomeOut.Apply(g, nn.Tanh(g, n.outcomeHidden.Apply(g, z)))
}

// A writer is D, decoding greedily.
type writer struct {
	*network
	graph          *nn.Graph
	z              given
	inputs, owners nn.Tokens
	logits         *nn.Node
}

func (n *network) newWriter() *writer {
	w := &writer{network: n, graph: nn.NewGraph(n.engine), inputs: nn.Tokens{Search: nn.NewSearch(n.engine)}}
	w.logits = n.generator.Apply(w.graph, n.decode(w.graph, w.graph.Apply(&w.z), &w.inputs, &w.owners))
	return w
}

// write returns the words of each row of z, which are never unknown ones.
func (w *writer) write(z nn.Mat) ([][]int, error) {
	w.z.value = z
	banned := slices.Repeat([][]int{{nn.Unknown, decode.Start}}, z.Rows)
	return w.vocabulary.Greedy(&w.inputs, z.Rows, func(step int, live []int) ([]int, error) {
		if step > w.longest {
			return slices.Repeat([]int{decode.End}, len(live)), nil
		}
		w.owners.IDs = live
		if err := w.graph.Run(); err != nil {
			return nil, err
		}
		return formal.Likeliest(w.engine, w.logits.Value(), banned), nil
	})
}
