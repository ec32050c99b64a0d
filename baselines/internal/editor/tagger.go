package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/match"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// untyped labels a token that is no tuple's value. Other labels are the ids of types.
const untyped = nn.Unknown

// A tagger says which type of value each token of a sentence is, if any. It tells
// "5 rebounds" from "5 assists", and both from "the starting 5".
type tagger struct {
	network
	lexicon      *lexicon
	words, types *nn.Vocabulary
	embedding    *nn.Embedding
	encoder      nn.BiLSTM
	output       *nn.Dense

	tokens nn.Tokens
	graph  *nn.Graph
	logits *nn.Node
}

func newTagger(n network, l *lexicon, train []corpus.Instance) *tagger {
	const width = 48
	t := &tagger{network: n, lexicon: l, graph: nn.NewGraph(n.engine)}
	words, types := nn.Counts{}, nn.Counts{}
	for _, in := range train {
		for _, token := range in.Sentence {
			words.Add(t.word(token))
		}
		for _, tuple := range in.Record {
			types.Add(tuple.Type)
		}
	}
	t.words, t.types = words.Vocabulary(0, common), types.Vocabulary(0, 1)
	t.embedding = n.params.Embedding("tagger.words", t.words.Len(), width)
	t.encoder = n.params.BiLSTM("tagger.encoder", width, width)
	t.output = n.params.Dense("tagger.output", 2*width, t.types.Len())
	t.logits = t.output.Apply(t.graph, t.encode(t.graph))
	return t
}

func (t *tagger) word(token string) string {
	switch {
	case corpus.IsNumber(token):
		return t.lexicon.shape(token)
	case t.lexicon.isValue(token):
		return " " + t.lexicon.types[fold(token)]
	}
	return fold(token)
}

func (t *tagger) encode(g *nn.Graph) *nn.Node {
	return t.encoder.Apply(g, t.embedding.Apply(g, &t.tokens), &t.tokens)
}

// add puts a sentence in the batch, with a mark for its end.
func (t *tagger) add(s corpus.Sentence) {
	ids := make([]int, len(s)+1)
	for at, token := range s {
		ids[at] = t.words.ID(t.word(token))
	}
	t.tokens.Add(ids...)
}

// learn trains on the tokens whose type their record leaves in no doubt.
func (t *tagger) learn(ctx context.Context, env *experiments.Env, updates int) error {
	var labels nn.Labels
	g, batches := nn.NewGraph(t.engine), train.NewShuffle(env.Train, batchSize, env.Seed)
	g.Minimize(t.output.Loss(g, t.encode(g), &labels))
	quiet := *env
	quiet.Progress = func(float64) {} // The writer's training is nearly all the time.
	return t.trainer(&quiet, g, updates, "tagger-", func(update int) {
		t.tokens.Reset()
		labels.Reset()
		for _, in := range batches.Batch(update) {
			t.add(in.Sentence)
			for _, token := range in.Sentence {
				label, weight := untyped, float32(1.0/batchSize)
				for _, tuple := range in.Record {
					if !strings.EqualFold(tuple.Value, token) {
						continue
					}
					if label != untyped || corpus.IsNumber(token) && repeats(in.Sentence, token) {
						weight = 0
					}
					label = t.types.ID(tuple.Type)
				}
				labels.Add(label, weight)
			}
			labels.Add(untyped, 0)
		}
	}).Run(ctx)
}

func repeats(s corpus.Sentence, token string) bool {
	return slices.Contains(s[slices.Index(s, token)+1:], token)
}

// A tagging holds, for each word of a sentence, the probability of each label in order.
type tagging [][]kernel.Choice

func (t *tagger) tag(sentences []corpus.Sentence) ([]tagging, error) {
	t.tokens.Reset()
	for _, s := range sentences {
		t.add(s)
	}
	labels := nn.Span{Len: t.types.Len()}.Rows()
	_, rows, err := t.predict(t.graph, t.logits, 1, slices.Repeat([][]int{labels}, len(t.tokens.IDs)))
	if err != nil {
		return nil, err
	}
	var taggings []tagging
	for _, span := range t.tokens.Spans {
		taggings = append(taggings, rows[span.Start:][:span.Len])
	}
	return taggings, nil
}

// likeliest returns a word's likeliest type, and the probability that it has any.
func (t *tagger) likeliest(labels []kernel.Choice) (typ string, typed float64) {
	best := slices.MaxFunc(labels[untyped+1:], func(a, b kernel.Choice) int { return cmp.Compare(a.P, b.P) })
	return t.types.Token(best.Class), 1 - float64(labels[untyped].P)
}

// align finds the word of a training sentence that fills each slot, if one does.
func (t *tagger) align(s corpus.Sentence, tags tagging, slots []slot) template {
	// Records made by rules hold numbers that match by chance. Those teach wrong wordings.
	const doubtful = 0.15
	places, _ := match.Best(len(slots), len(s), func(i, at int) int {
		p := tags[at][t.types.ID(slots[i].Type)].P
		if !strings.EqualFold(slots[i].Value, s[at]) || p < doubtful && corpus.IsNumber(s[at]) {
			return 0
		}
		return 1 + int(1000*p)
	})
	filled := make([]*slot, len(s))
	for i, at := range places {
		// Equal facts about two entities are taken to come in the record's order.
		for j := i + 1; j < len(slots); j++ {
			if slots[j].Type == slots[i].Type && slots[j].Value == slots[i].Value && places[j] != match.None && places[j] < at {
				at, places[j] = places[j], at
			}
		}
		if at != match.None {
			filled[at] = &slots[i]
		}
	}
	for at, token := range s {
		if i := slices.IndexFunc(slots, func(s slot) bool { return isName(s.Tuple) && s.Value == token }); i != none && filled[at] == nil {
			filled[at] = &slots[i] // a name may come again
		}
	}
	return template{s, filled}
}
