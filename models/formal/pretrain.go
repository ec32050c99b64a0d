package formal

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/nn"
)

// pretraining is the first phase: the network learns to give back its input, under the
// default control. It also settles the vocabulary, which depends on the sampler.
type pretraining struct {
	Shape
	models.Optimizer
	synonyms.Settings
	Updates int `json:"pretrain"`
}

const (
	wordsFile = "words.gob"
	swapsFile = "swaps.gob"
)

func (p pretraining) Validate() error {
	return errors.Join(p.Shape.Validate(), p.Optimizer.Validate(), p.Settings.Validate(), models.Within("pretrain", p.Updates, 1, models.MaxUpdates))
}

func (p pretraining) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return p.Shape.TimeFor(p.Updates*p.Batch, 0, size, precision) + p.Settings.TimeFor(2*size.Train, size)
}

func (p pretraining) Build(ctx context.Context, env *experiments.Env) error {
	train, err := p.Training(env)
	if err != nil {
		return err
	}
	if err := p.findWords(ctx, env, Inputs(train)); err != nil {
		return err
	}
	n, _, err := p.untrained(env)
	if err != nil {
		return err
	}
	examples := make([]Example, len(train))
	for i, in := range train {
		examples[i] = Example{in.Reference, in.Reference, corpus.Default}
	}
	loop := models.Loop{
		Optimizer: p.Optimizer, Budget: models.Budget{Pretrain: p.Updates}, Env: env, Engine: n.Engine, Params: n.Params,
		Backpropagate: n.Teaching(nn.NewShuffle(examples, p.Batch, env.Seed)),
	}
	return loop.BuildStage(ctx)
}

// findWords saves the swaps of each input, and the words that a trial of the sampler
// takes out or puts in. Those belong in the vocabulary, while most swaps are never used.
func (p pretraining) findWords(ctx context.Context, env *experiments.Env, inputs []corpus.Sentence) error {
	sampler, err := p.New(env.Language)
	if err != nil {
		return err
	}
	var changed corpus.Sentence
	swaps, r := make([][]synonyms.Swap, len(inputs)), rand.New(rand.NewPCG(env.Seed, 0))
	for i, x := range inputs {
		if err := ctx.Err(); err != nil {
			return err
		}
		swaps[i] = sampler.Swaps(x)
		for _, level := range synonyms.Levels() {
			for at, word := range sampler.Best(x, swaps[i], nil, level, r) {
				if word != x[at] {
					changed = append(changed, word, word, x[at])
				}
			}
		}
	}
	v := NewVocabulary(append(slices.Clip(inputs), changed))
	for i, x := range inputs {
		swaps[i] = slices.DeleteFunc(swaps[i], func(s synonyms.Swap) bool { return !v.has(s.Word) || !v.has(x[s.At]) })
	}
	if err := save(filepath.Join(env.Dir, wordsFile), changed); err != nil {
		return err
	}
	return save(filepath.Join(env.Dir, swapsFile), swaps)
}

// untrained returns a network with the vocabulary that findWords left in env.Dir, and its writer.
func (s Shape) untrained(env *experiments.Env) (*Network, *Writer, error) {
	train, err := s.Training(env)
	if err != nil {
		return nil, nil, err
	}
	changed, err := load[corpus.Sentence](filepath.Join(env.Dir, wordsFile))
	if err != nil {
		return nil, nil, err
	}
	n, err := s.NewNetwork(env, NewVocabulary(append(Inputs(train), changed)))
	if err != nil {
		return nil, nil, err
	}
	return n, n.NewWriter(Longest(train)), nil
}

// pretrained returns the stage's network, and its writer. It copies the vocabulary to
// env.Dir, which outlives the stage's folder.
func (s Shape) pretrained(env *experiments.Env) (*Network, *Writer, error) {
	changed, err := load[corpus.Sentence](filepath.Join(env.StageDir, wordsFile))
	if err != nil {
		return nil, nil, err
	}
	if err := save(filepath.Join(env.Dir, wordsFile), changed); err != nil {
		return nil, nil, err
	}
	n, writer, err := s.untrained(env)
	if err != nil {
		return nil, nil, err
	}
	return n, writer, models.LoadPretrained(env.StageDir, n.Params)
}
