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

// untyped labels a token that is no tuple's value.
const untyped = nn.Unknown

// A tagger gives each token of a sentence the type, rank and depth of the fact that it states, if any. It tells
// "5 rebounds" from "5 assists", both from "the starting 5", and who won from who lost.
type tagger struct {
	network
	lexicon       *lexicon
	words, labels *nn.Vocabulary
	meanings      []fact // of each label
	embedding     *nn.Embedding
	encoder       nn.BiLSTM
	output        *nn.Dense

	tokens nn.Tokens
	graph  *nn.Graph
	logits *nn.Node
}

func newTagger(n network, l *lexicon, train []corpus.Instance) *tagger {
	const width = 48
	t := &tagger{network: n, lexicon: l, graph: nn.NewGraph(n.engine)}
	words, labels, meanings := nn.Counts{}, nn.Counts{}, map[string]fact{}
	for _, in := range train {
		for _, token := range in.Sentence {
			words.Add(t.word(token))
		}
		for _, f := range variants(factsOf(in.Record)) {
			labels.Add(f.label())
			meanings[f.label()] = f
		}
	}
	t.words, t.labels = words.Vocabulary(0, common), labels.Vocabulary(0, 1)
	for id := range t.labels.Len() {
		t.meanings = append(t.meanings, meanings[t.labels.Token(id)])
	}
	t.embedding = n.params.Embedding("tagger.words", t.words.Len(), width)
	t.encoder = n.params.BiLSTM("tagger.encoder", width, width)
	t.output = n.params.Dense("tagger.output", 2*width, t.labels.Len())
	t.logits = t.output.Apply(t.graph, t.encode(t.graph))
	return t
}

func (t *tagger) word(token string) string {
	switch {
	case corpus.IsNumber(token):
		return magnitude(token)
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

// learn trains on the tokens whose label their record leaves in no doubt.
func (t *tagger) learn(ctx context.Context, env *experiments.Env, updates int) error {
	var labels nn.Labels
	g, batches := nn.NewGraph(t.engine), train.NewShuffle(env.Train, batchSize, env.Seed)
	g.Minimize(t.output.Loss(g, t.encode(g), &labels))
	quiet := *env
	quiet.Progress = func(float64) {} // The filler's training is nearly all the time.
	return t.trainer(&quiet, g, updates, "tagger-", func(u train.Update) {
		t.tokens.Reset()
		labels.Reset()
		for _, in := range batches.Batch(u.Number) {
			t.add(in.Sentence)
			facts := factsOf(in.Record)
			for at, token := range in.Sentence {
				stating := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return !strings.EqualFold(f.Value, token) })
				switch {
				case len(stating) == 0:
					labels.Add(untyped, 1.0/batchSize)
				case len(stating) == 1 && (!corpus.IsNumber(token) || slices.Equal(in.Sentence.Places(token), []int{at})):
					labels.Add(t.labels.ID(placed(facts, stating[0], in.Sentence, at).label()), 1.0/batchSize)
				default:
					labels.Add(untyped, 0)
				}
			}
			labels.Add(untyped, 0)
		}
	}).Run(ctx)
}

// A tagging holds, for each word of a sentence, the probability of each label in order.
type tagging [][]kernel.Choice

func (t *tagger) tag(sentences []corpus.Sentence) (taggings []tagging, _ error) {
	t.tokens.Reset()
	for _, s := range sentences {
		t.add(s)
	}
	if err := t.run(t.graph); err != nil {
		return nil, err
	}
	asked := make([]kernel.Choice, 1+t.labels.Len()) // The first is for the likeliest, which must be asked for.
	for class := range t.labels.Len() {
		asked[1+class].Class = class
	}
	rows := make([][]kernel.Choice, len(t.tokens.IDs))
	for i := range rows {
		rows[i] = slices.Clone(asked)
	}
	t.engine.Likeliest(rows, 1, t.logits.Value(), make([][]int, len(rows)))
	for i := range rows {
		rows[i] = rows[i][1:]
	}
	for _, span := range t.tokens.Spans {
		taggings = append(taggings, rows[span.Start:][:span.Len])
	}
	return taggings, nil
}

// chance returns the probability that a word has a type, at any rank and depth.
func (t *tagger) chance(labels []kernel.Choice, typ string) (p float32) {
	for _, c := range labels {
		if c.Class != untyped && t.meanings[c.Class].Type == typ {
			p += c.P
		}
	}
	return p
}

// guess returns the fact that each word of y′ seems to state, or nil.
func (t *tagger) guess(s corpus.Sentence, tags tagging) []*fact {
	stated := make([]*fact, len(s))
	for at, word := range s {
		if len(tags[at]) == 1 {
			continue
		}
		f := t.meanings[slices.MaxFunc(tags[at][untyped+1:], func(a, b kernel.Choice) int { return cmp.Compare(a.P, b.P) }).Class]
		known := t.lexicon.types[fold(word)] != ""
		if (known || corpus.IsNumber(word)) && t.chance(tags[at], f.Type) > 0.5 || t.lexicon.isValue(word) && (known || tags[at][untyped].P < 0.5) {
			f.Value, stated[at] = word, &f
		}
	}
	return stated
}

// align returns the fact that each word of a training sentence states, or nil.
func (t *tagger) align(s corpus.Sentence, tags tagging, facts []fact) []*fact {
	places, _ := match.Best(len(facts), len(s), func(i, at int) int {
		if !strings.EqualFold(facts[i].Value, s[at]) {
			return 0
		}
		// Records made by rules hold numbers that match by chance, and those would teach wrong wordings.
		if p := t.chance(tags[at], facts[i].Type); p > 0.5 || !corpus.IsNumber(s[at]) {
			return 1 + int(1000*(p+tags[at][t.labels.ID(placed(facts, facts[i], s, at).label())].P))
		}
		return 0
	})
	stated := make([]*fact, len(s))
	for i, at := range places {
		if at != match.None {
			stated[at] = new(placed(facts, facts[i], s, at))
		}
	}
	for at, token := range s {
		if i := slices.IndexFunc(facts, func(f fact) bool { return isName(f.Tuple) && f.Value == token }); i != none && stated[at] == nil {
			stated[at] = &facts[i] // A name may come again.
		}
	}
	return stated
}
