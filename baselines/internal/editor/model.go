package editor

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

const weightsFile, stockFile = "editor.safetensors", "editor.gob"

// A model is all that the editor learns.
type model struct {
	lexicon    *lexicon
	cues       cues
	vocabulary *nn.Vocabulary
	tagger     *tagger
	stock
	filler *filler
}

// A stock is the wording that edits draw on. It rests on the tagger, whose rounding differs between processors, so it is saved.
type stock struct {
	Phrases  []phrase
	Examples []example
	Cued     map[int]bool
	Joins    joins
	Claims   []claim
}

// newModel counts, and has yet to learn or load the rest.
func newModel(env *experiments.Env) (*model, error) {
	m := &model{lexicon: newLexicon(env.Train), cues: findCues(env.Train)}
	m.vocabulary = newVocabulary(m.lexicon, env.Train)
	n, err := newNetwork(env)
	if err == nil {
		m.tagger = newTagger(n, m.lexicon, env.Train)
	}
	return m, err
}

func (m *model) addFiller(env *experiments.Env, width int) error {
	n, err := newNetwork(env)
	if err == nil {
		m.filler = newFiller(n, m.vocabulary.Len(), len(m.Phrases), width)
	}
	return err
}

func (m *model) tensors() []nn.Tensor {
	return slices.Concat(m.tagger.params.Tensors(), m.filler.params.Tensors())
}

func (m *model) save(dir string) error {
	return errors.Join(whole.WriteGob(filepath.Join(dir, stockFile), m.stock), train.Save(filepath.Join(dir, weightsFile), m.tensors()))
}

func (t training) load(env *experiments.Env, dir string) (*model, error) {
	m, err := newModel(env)
	if err == nil {
		m.stock, err = whole.ReadGob[stock](filepath.Join(dir, stockFile))
	}
	if err == nil {
		err = m.addFiller(env, t.Hidden)
	}
	if err != nil {
		return nil, err
	}
	return m, train.Load(filepath.Join(dir, weightsFile), m.tensors())
}

func (m *model) learn(ctx context.Context, env *experiments.Env, width, updates int) error {
	if err := m.tagger.learn(ctx, env, (updates+1)/2); err != nil {
		return err
	}
	templates, err := m.templates(ctx, env)
	if err != nil {
		return err
	}
	m.stock = stock{Joins: findJoins(templates), Claims: findClaims(templates, env.Train), Cued: findCued(templates)}
	m.Phrases, m.Examples = m.findPhrases(templates), m.findExamples(templates, env.Train)
	if err := m.addFiller(env, width); err != nil {
		return err
	}
	return m.filler.learn(ctx, env, templates, m.stock, updates)
}

// templates takes the training sentences apart.
func (m *model) templates(ctx context.Context, env *experiments.Env) (templates []template, _ error) {
	chunks := slices.Collect(slices.Chunk(env.Train, batchSize))
	for c := range env.Range(len(chunks)) {
		var sentences []corpus.Sentence
		for _, in := range chunks[c] {
			sentences = append(sentences, in.Sentence)
		}
		taggings, err := m.tagger.tag(sentences)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, in := range chunks[c] {
			templates = append(templates, m.template(in.Sentence, m.tagger.align(in.Sentence, taggings[i], factsOf(in.Record)), in.Record))
		}
	}
	return templates, nil
}
