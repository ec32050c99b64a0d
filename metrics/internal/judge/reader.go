// Package judge holds what the learned content judges share: a network that answers
// questions on a sentence, its training, and its place in the cache.
package judge

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

// A Case is a sentence, which is encoded once, and some questions about it.
type Case struct {
	Tokens    [][]int // for each of Design.Tokens, one id a token
	Questions []Question
}

// A Question is answered by a label, whatever else is asked with it.
type Question struct {
	Places []int // of the tokens whose states it reads; Design.Places of them
	IDs    []int // one for each of Design.Questions
	// In training, Label is the right answer, and Weight how much it counts.
	Label  int
	Weight float32
}

// A Feature is one thing that the network is told of each token or question.
type Feature struct{ IDs, Width int }

// An Encoder gives each row of x its context.
type Encoder func(g *nn.Graph, x *nn.Node, tokens *nn.Tokens) *nn.Node

// A Design describes a judge's network and training.
type Design struct {
	Tokens []Feature
	// NewEncoder adds the layers that turn embeddings, in wide, into states.
	NewEncoder func(ps *nn.Params, in int) Encoder
	StateWidth int

	Places    int
	Questions []Feature
	Hidden    []int // the widths of the layers from a question to its label
	Labels    int

	Updates      int
	LearningRate float64
}

// seed is fixed, so that a judge is the same whatever experiment first asks for it.
const seed = 1

// A Reader is a judge's network. It is safe for concurrent use.
type Reader struct {
	design Design
	engine *kernel.Engine
	params *nn.Params
	encode Encoder
	hidden []*nn.Dense
	output *nn.Dense

	mu                sync.Mutex
	tokens, questions []field
	places            []nn.Tokens
	labels            nn.Labels
	graph             *nn.Graph
	logits            *nn.Node
}

// A field is a feature's embedding, and its ids in the current batch.
type field struct {
	embedding *nn.Embedding
	ids       nn.Tokens
}

func newFields(ps *nn.Params, name string, features []Feature) (fields []field, width int) {
	for i, f := range features {
		fields, width = append(fields, field{embedding: ps.Embedding(fmt.Sprint(name, ".", i), f.IDs, f.Width)}), width+f.Width
	}
	return fields, width
}

func embed(g *nn.Graph, fields []field) (parts []*nn.Node) {
	for i := range fields {
		parts = append(parts, fields[i].embedding.Apply(g, &fields[i].ids))
	}
	return parts
}

// EngineOn returns a judge's engine: one on the GPU, or else its choice for the processor.
func EngineOn(device experiments.Device, processor *kernel.Engine) (*kernel.Engine, error) {
	if device == experiments.CUDA {
		return cuda.Rowwise()
	}
	return processor, nil
}

// NewReader returns an untrained network.
func NewReader(device experiments.Device, d Design) (*Reader, error) {
	engine, err := kernel.NewEngine(kernel.HasBFloat16())
	if err == nil {
		engine, err = EngineOn(device, engine)
	}
	if err != nil {
		return nil, err
	}
	ps, width := nn.NewParams(seed), 0
	r := &Reader{design: d, engine: engine, params: ps, places: make([]nn.Tokens, d.Places), graph: nn.NewGraph(engine)}
	r.tokens, width = newFields(ps, "tokens", d.Tokens)
	r.encode = d.NewEncoder(ps, width)
	r.questions, width = newFields(ps, "questions", d.Questions)
	width += d.Places * d.StateWidth
	for i, next := range d.Hidden {
		r.hidden, width = append(r.hidden, ps.Dense(fmt.Sprint("hidden.", i), width, next)), next
	}
	r.output = ps.Dense("output", width, d.Labels)
	ps.MoveTo(engine)
	r.logits = r.output.Apply(r.graph, r.features(r.graph))
	return r, nil
}

// features adds to g all but the output layer. The result has a row for each question.
func (r *Reader) features(g *nn.Graph) *nn.Node {
	states := r.encode(g, nn.Concat(g, embed(g, r.tokens)...), &r.tokens[0].ids)
	parts := embed(g, r.questions)
	for i := range r.places {
		parts = append(parts, nn.Select(g, states, &r.places[i]))
	}
	x := nn.Concat(g, parts...)
	for _, layer := range r.hidden {
		x = nn.Rectify(g, layer.Apply(g, x))
	}
	return x
}

func (r *Reader) feed(cases []Case) {
	for _, fields := range [][]field{r.tokens, r.questions} {
		for i := range fields {
			fields[i].ids.Reset()
		}
	}
	for i := range r.places {
		r.places[i].Reset()
	}
	r.labels.Reset()
	for _, c := range cases {
		for _, q := range c.Questions {
			for i, place := range q.Places {
				r.places[i].Add(len(r.tokens[0].ids.IDs) + place)
			}
			for i, id := range q.IDs {
				r.questions[i].ids.Add(id)
			}
			r.labels.Add(q.Label, q.Weight/float32(len(cases)))
		}
		for i, ids := range c.Tokens {
			r.tokens[i].ids.Add(ids...)
		}
	}
}

// Overlong says that an output is longer than any sentence that a dataset may hold, as one
// that loops is. A judge gives it the worst marks unread, since reading takes memory by
// the square of the length.
func Overlong(output corpus.Sentence) bool { return len(output) > corpus.MaxTokens }

// Chunk is how many outputs to label at once, so that their cases take little memory
// and other runs get their turn at the Reader.
const Chunk = 128

// batchTokens bounds a batch for labelling, so that it stays in cache.
const batchTokens = 512

// Label returns the likeliest label for each question. Every case must ask one.
func (r *Reader) Label(ctx context.Context, cases []Case) ([][]int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	labels := make([][]int, 0, len(cases))
	for len(cases) > 0 && ctx.Err() == nil {
		n := 0
		for tokens := 0; n < len(cases) && tokens < batchTokens*r.engine.Breadth(); n++ {
			tokens += len(cases[n].Tokens[0])
		}
		r.feed(cases[:n])
		if err := r.graph.Run(); err != nil {
			return nil, err
		}
		all := r.engine.Fetch(r.logits.Value())
		best := make([]int, all.Rows)
		for row := range best {
			logits := all.Row(row)
			best[row] = slices.Index(logits, slices.Max(logits))
		}
		for _, c := range cases[:n] {
			labels, best = append(labels, best[:len(c.Questions)]), best[len(c.Questions):]
		}
		cases = cases[n:]
	}
	return labels, ctx.Err()
}
