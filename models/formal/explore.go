package formal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
)

// An explorer is the second phase. It makes examples by sampling around what the
// network writes.
type explorer struct {
	sampler sampler
	writer  *Writer
	inputs  []corpus.Sentence
	swaps   [][]synonyms.Swap // of each input
	env     *experiments.Env
}

// examples returns those of a round. They depend on the weights at its start, so they
// are kept for a run that resumes later.
func (e explorer) examples(ctx context.Context, round int) ([]Example, error) {
	path := filepath.Join(e.env.Dir, exploredDir, fmt.Sprintf("%d.gob", round))
	examples, err := whole.ReadGob[[]Example](path)
	if !errors.Is(err, fs.ErrNotExist) {
		return examples, err
	}
	if examples, err = e.explore(ctx, round); err != nil {
		return nil, err
	}
	return examples, whole.WriteGob(path, examples)
}

// explore samples around what the network writes for each input at each level.
func (e explorer) explore(ctx context.Context, round int) (examples []Example, err error) {
	r := rand.New(rand.NewPCG(e.env.Seed, uint64(round)))
	for _, level := range reward.Raised {
		drafts := e.inputs // That is what the autoencoder writes.
		if round > 0 {
			asked := make([]corpus.Input, len(e.inputs))
			for i, x := range e.inputs {
				asked[i] = corpus.Input{Reference: x, Control: level}
			}
			if drafts, err = e.writer.Generate(ctx, asked); err != nil {
				return nil, err
			}
		}
		for i := range e.env.Range(len(e.inputs)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			example := e.sampler.example(e.inputs[i], e.swaps[i], drafts[i], level, r)
			if e.sampler.aims && example.Level == reward.Default {
				example.Y = example.X
			}
			examples = append(examples, example)
		}
	}
	return examples, nil
}

// A sampler is the poster's or, if it aims, ours, whose examples fill the levels evenly.
type sampler struct {
	*synonyms.Sampler
	aims  bool
	known func(word string) bool
}

// example returns the best sample around a draft. Its control is the level that it does reach.
func (s sampler) example(x corpus.Sentence, swaps []synonyms.Swap, draft corpus.Sentence, level corpus.Control, r *rand.Rand) Example {
	var y corpus.Sentence
	switch {
	case s.aims:
		y = s.Best(x, swaps, draft, level, r)
	case len(draft) == len(x):
		y = s.Redraw(x, draft, s.known, r)
	default: // Examples only ever swap words, so the network has lost its place.
		y = s.Redraw(x, x, s.known, r)
	}
	return Example{x, y, reward.Level(x, y)}
}
