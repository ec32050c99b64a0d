package formal

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/models/train"
)

// pretraining is the first phase: the network learns to give back its input, under the
// default control. It also settles the vocabulary, which depends on the sampler.
type pretraining struct {
	Shape
	train.Optimizer
	synonyms.Settings
	Additions Additions `json:"additions,omitzero"`
	Updates   int       `json:"pretrain"`
}

const (
	wordsFile = "words.gob"
	swapsFile = "swaps.gob"
)

func (p pretraining) Validate() error {
	return errors.Join(p.Shape.Validate(), p.Optimizer.Validate(), p.Settings.Validate(), train.Within("pretrain", p.Updates, 1, train.MaxUpdates))
}

func (pretraining) Kind() string { return "formal.pretraining" }

func (p pretraining) Build(ctx context.Context, env *experiments.Env) error {
	instances, err := p.Training(env)
	if err = cmp.Or(err, p.checkMemory(env, p.Batch, 0)); err != nil {
		return err
	}
	if err := p.findWords(ctx, env, Inputs(instances)); err != nil {
		return err
	}
	n, _, err := p.untrained(env)
	if err != nil {
		return err
	}
	examples := make([]Example, len(instances))
	for i, in := range instances {
		examples[i] = Example{in.Reference, in.Reference, reward.Default}
	}
	objective := n.Likelihood(train.NewShuffle(examples, p.Batch, env.Seed))
	return train.New(env, n.Engine, n.Params, p.Optimizer, train.Budget{Updates: p.Updates}, objective).Run(ctx)
}

// findWords saves the swaps of each input, and the words that a trial of the sampler
// takes out or puts in. Those belong in the vocabulary, while most swaps are never used.
func (p pretraining) findWords(ctx context.Context, env *experiments.Env, inputs []corpus.Sentence) error {
	sampler := sampler{p.New(env.Language), p.Additions.has(aim), func(string) bool { return true }}
	var changed corpus.Sentence
	swaps, r := make([][]synonyms.Swap, len(inputs)), rand.New(rand.NewPCG(env.Seed, 0))
	for i := range env.Range(len(inputs)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		x := inputs[i]
		if p.Additions.has(aim) {
			swaps[i] = sampler.Swaps(x)
		}
		for _, level := range reward.Raised {
			for at, word := range sampler.example(x, swaps[i], x, level, r).Y {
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
	if err := whole.WriteGob(filepath.Join(env.Dir, wordsFile), changed); err != nil {
		return err
	}
	return whole.WriteGob(filepath.Join(env.Dir, swapsFile), swaps)
}

// untrained returns a network with the vocabulary that findWords left in env.Dir, and its writer.
func (p pretraining) untrained(env *experiments.Env) (*Network, *Writer, error) {
	train, err := p.Training(env)
	if err != nil {
		return nil, nil, err
	}
	changed, err := whole.ReadGob[corpus.Sentence](filepath.Join(env.Dir, wordsFile))
	if err != nil {
		return nil, nil, err
	}
	n, err := p.NewNetwork(env, NewVocabulary(append(Inputs(train), changed)), p.Additions)
	if err != nil {
		return nil, nil, err
	}
	return n, n.NewWriter(Longest(train)), nil
}

// pretrained returns the stage's network, and its writer. It copies the vocabulary to
// env.Dir, which outlives the stage's folder.
func (p pretraining) pretrained(env *experiments.Env) (*Network, *Writer, error) {
	changed, err := whole.ReadGob[corpus.Sentence](filepath.Join(env.StageDir, wordsFile))
	if err != nil {
		return nil, nil, err
	}
	if err := whole.WriteGob(filepath.Join(env.Dir, wordsFile), changed); err != nil {
		return nil, nil, err
	}
	n, writer, err := p.untrained(env)
	if err != nil {
		return nil, nil, err
	}
	return n, writer, train.Load(filepath.Join(env.StageDir, train.StateFile), n.Params.Tensors())
}
