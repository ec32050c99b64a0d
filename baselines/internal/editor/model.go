package editor

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// A model is all that the editor learns.
type model struct {
	lexicon *lexicon
	habits  habits
	tagger  *tagger
	writer  *writer
}

func (t training) newModel(env *experiments.Env) (*model, error) {
	engine, err := train.NewEngine(env)
	if err != nil {
		return nil, err
	}
	l := newLexicon(env.Train)
	return &model{
		lexicon: l,
		habits:  findHabits(l, env.Train),
		tagger:  newTagger(network{engine, nn.NewParams(env.Seed), env.Threads}, l, env.Train),
		writer:  newWriter(network{engine, nn.NewParams(env.Seed), env.Threads}, l, env.Train, t.Hidden),
	}, nil
}

func (m *model) tensors() []nn.Tensor {
	return slices.Concat(m.tagger.params.Tensors(), m.writer.params.Tensors())
}

func (m *model) learn(ctx context.Context, env *experiments.Env, updates int) error {
	if err := m.tagger.learn(ctx, env, (updates+3)/4); err != nil {
		return err
	}
	var templates []template
	chunks := slices.Collect(slices.Chunk(env.Train, batchSize))
	for c := range env.Range(len(chunks)) {
		chunk := chunks[c]
		var sentences []corpus.Sentence
		for _, in := range chunk {
			sentences = append(sentences, in.Sentence)
		}
		taggings, err := m.tagger.tag(sentences)
		if err != nil {
			return err
		}
		for i, in := range chunk {
			templates = append(templates, m.tagger.align(in.Sentence, taggings[i], m.lexicon.slots(in.Record)))
		}
	}
	return m.writer.learn(ctx, env, templates, updates)
}
