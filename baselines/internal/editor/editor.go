// Package editor rewrites the reference so that it states each tuple of the record
// once, and no other. It is not from the paper.
//
// A tagger finds the facts in y′. A writer, which is a language model of sentences
// with slots for their values, says what reads well. A beam search places the tuples
// of x, and weighs the writer's opinion against keeping the other words of y′.
package editor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// Method is the editor.
var Method = experiments.Method{
	Name:       "editor",
	Summary:    "edits the reference under a language model, placing each tuple once (not from the paper)",
	Version:    1,
	Needs:      experiments.Needs{Task: corpus.Describe},
	IgnoresDev: true,
	Tokenized:  true,
	Probeable:  true,
	New: func() experiments.System {
		return &settings{Style: 1, Hypotheses: 16, training: training{Hidden: 160, Steps: 5000}}
	},
}

// The names differ from those of the paper's models, so that a spec that resizes
// those leaves the editor alone.
type settings struct {
	// Style is the reward, in nats, for each word of a long run that is kept from the reference.
	Style      float64 `json:"style"`
	Hypotheses int     `json:"hypotheses"`
	training
}

// training is the stage that all values of Style share.
type training struct {
	Hidden int `json:"hidden"`
	Steps  int `json:"steps"`
}

const weightsFile = "editor.safetensors"

func (s *settings) Validate() error {
	return errors.Join(train.Within("style", s.Style, 0, 100), train.Within("hypotheses", s.Hypotheses, 1, 256),
		train.Within("hidden", s.Hidden, 2*shapeWidth, 1024), train.Within("steps", s.Steps, 1, train.MaxUpdates))
}

func (s *settings) Stage() experiments.Stage { return s.training }

func (training) Kind() string { return "editor.training" }

// updates stops short of Steps on a small dataset, which the writer would learn by heart.
func (t training) updates(instances int) int {
	const epochs = 10
	return min(t.Steps, (epochs*instances+batchSize-1)/batchSize)
}

func (t training) Build(ctx context.Context, env *experiments.Env) error {
	env = literal(env)
	m, err := t.newModel(env)
	if err != nil {
		return err
	}
	if err := m.learn(ctx, env, t.updates(len(env.Train))); err != nil {
		return err
	}
	return train.Save(filepath.Join(env.Dir, weightsFile), m.tensors())
}

// Fit copies the stage's weights, since Load has only the run's own folder.
func (s *settings) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.StageDir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env.Progress), train.Save(filepath.Join(env.Dir, weightsFile), m.tensors())
}

func (s *settings) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.Dir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env.Progress), nil
}

func (t training) load(env *experiments.Env, dir string) (*model, error) {
	m, err := t.newModel(literal(env))
	if err != nil {
		return nil, err
	}
	return m, train.Load(filepath.Join(dir, weightsFile), m.tensors())
}

// literal leaves out the tuples whose values are no words, since the editor places words.
func literal(env *experiments.Env) *experiments.Env {
	with := *env
	with.Train = slices.Clone(env.Train)
	for i, in := range with.Train {
		with.Train[i].Record = in.Record.Literal()
	}
	return &with
}
