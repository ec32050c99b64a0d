package editor

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Ids in the writer's vocabulary besides those of words and slots.
const (
	boundary  = 1 // before and after a sentence
	anyNumber = 2 // a number that is no tuple's value
)

// A writer is an LSTM language model of sentences whose values are slots.
//
// It does not see the record. One that does learns to expect the slots that are left,
// and then finds "a customer rating of £20" likely when only the price is left.
type writer struct {
	network
	lexicon            *lexicon
	vocabulary, shapes *nn.Vocabulary
	shares             []float64 // of each slot's token among those of its type and role, as logs
	wordTable          *nn.Embedding
	shapeTable         *nn.Embedding
	decoder            *nn.LuongDecoder
	output             *nn.Dense
}

// A token is what the writer reads. It predicts only the id.
type token struct{ id, shape int }

// vague reports whether the token stands for many words.
func (t token) vague() bool { return t.id == nn.Unknown || t.id == anyNumber }

func newWriter(n network, l *lexicon, train []corpus.Instance, width int) *writer {
	words, shapes, variants := nn.Counts{}, nn.Counts{}, tallies{}
	for _, in := range train {
		for _, word := range in.Sentence {
			if !corpus.IsNumber(word) && 10*l.asValue[fold(word)] < 9*l.uses[fold(word)] {
				words.Add(word)
			}
		}
		for _, s := range l.slots(in.Record) {
			words.Add(slices.Compact([]string{s.token(), s.generic().token()})...)
			variants.add(s.generic().token(), s.token())
			shapes.Add(s.shape)
		}
	}
	w := &writer{network: n, lexicon: l, vocabulary: words.Vocabulary(anyNumber, 2*common), shapes: shapes.Vocabulary(0, 1)}
	w.shares = make([]float64, w.vocabulary.Len())
	for generic, counts := range variants {
		for _, variant := range append(slices.Collect(maps.Keys(counts)), generic) {
			n, total := float64(counts[variant]), float64(words[generic])
			if variant == generic {
				n += blur * (total - n)
			}
			w.shares[w.vocabulary.ID(variant)] = math.Log(n / total)
		}
	}
	w.shares[nn.Unknown] = 0
	w.wordTable = n.params.Embedding("writer.words", w.vocabulary.Len(), width-shapeWidth)
	w.shapeTable = n.params.Embedding("writer.shapes", w.shapes.Len(), shapeWidth)
	w.decoder = n.params.LuongDecoder("writer.decoder", width, shapeWidth)
	w.output = n.params.Dense("writer.output", width, w.vocabulary.Len())
	return w
}

const (
	shapeWidth = 16   // the part of a token's embedding that is its shape's
	blur       = 0.03 // the share of slots that training makes generic
)

func (w *writer) word(word string) token {
	if corpus.IsNumber(word) {
		return token{anyNumber, w.shapes.ID(w.lexicon.shape(word))}
	}
	if isArticle(word) {
		word = word[:1]
	}
	return token{id: w.vocabulary.ID(word)}
}

func (w *writer) slot(s slot) token {
	t := token{w.vocabulary.ID(s.token()), w.shapes.ID(s.shape)}
	for _, vaguer := range []slot{s.generic(), s.anonymous().generic()} {
		if t.id == nn.Unknown {
			t.id = w.vocabulary.ID(vaguer.token())
		}
	}
	return t
}

// surprise is the negative log probability of a token. For a slot it leaves out the
// choice among values, which is the record's.
func (w *writer) surprise(c kernel.Choice) float64 {
	return max(0, w.shares[c.Class]-math.Log(float64(c.P)+1e-30))
}

// A batch is whole sentences, or one step of a search.
type batch struct {
	*writer
	words, shapes nn.Tokens
	blanks        nn.Tokens // the decoder must attend to something: one row a sentence
}

func (b *batch) memory(g *nn.Graph) *nn.Node {
	return b.decoder.Memory.Apply(g, b.shapeTable.Apply(g, &b.blanks))
}

func (b *batch) states(g *nn.Graph, memory *nn.Node) *nn.Node {
	x := nn.Concat(g, b.wordTable.Apply(g, &b.words), b.shapeTable.Apply(g, &b.shapes))
	return b.decoder.Apply(g, x, memory, &b.words, &b.blanks)
}

func (b *batch) reset() {
	b.words.Reset()
	b.shapes.Reset()
	b.blanks.Reset()
}

func (b *batch) add(tokens []token) {
	ids, shapes := make([]int, len(tokens)), make([]int, len(tokens))
	for i, t := range tokens {
		ids[i], shapes[i] = t.id, t.shape
	}
	b.words.Add(ids...)
	b.shapes.Add(shapes...)
	b.blanks.Add(nn.Unknown)
}

// addSentence returns the id that follows each of its rows.
func (b *batch) addSentence(tokens []token) (targets []int) {
	b.add(append([]token{{id: boundary}}, tokens...))
	for _, t := range tokens {
		targets = append(targets, t.id)
	}
	return append(targets, boundary)
}

// A template is a sentence with the slot that each word fills, or nil.
type template struct {
	sentence corpus.Sentence
	slots    []*slot
}

// blurred makes some slots generic, so that the writer learns where new values can go.
func (t template) blurred(r *rand.Rand) template {
	t.slots = slices.Clone(t.slots)
	for at, s := range t.slots {
		if s != nil && r.Float64() < blur {
			t.slots[at] = new(s.generic())
		}
	}
	return t
}

func (w *writer) tokens(t template) (tokens []token) {
	for at, s := range t.slots {
		if s == nil {
			tokens = append(tokens, w.word(t.sentence[at]))
		} else {
			tokens = append(tokens, w.slot(*s))
		}
	}
	return tokens
}

func (w *writer) learn(ctx context.Context, env *experiments.Env, templates []template, updates int) error {
	var labels nn.Labels
	b, g := &batch{writer: w}, nn.NewGraph(w.engine)
	g.Minimize(w.output.Loss(g, b.states(g, b.memory(g)), &labels))
	batches, r := train.NewShuffle(templates, batchSize, env.Seed), rand.New(rand.NewPCG(env.Seed, 0))
	trainer := w.trainer(env, g, updates, "writer-", func(update int) {
		b.reset()
		labels.Reset()
		for _, t := range batches.Batch(update) {
			for _, target := range b.addSentence(w.tokens(t.blurred(r))) {
				labels.Add(target, 1.0/batchSize)
			}
		}
	})
	trainer.PlotEvery, trainer.Objective = 100, func(u train.Update) (float64, error) {
		loss, err := train.Minimize(g)(u)
		return float64(float32(loss) * batchSize / float32(len(labels.Classes))), err // of a token
	}
	return trainer.Run(ctx)
}
