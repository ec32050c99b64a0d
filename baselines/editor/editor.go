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
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/nn"
)

// Method is the editor.
var Method = experiments.Method{
	Name:       "editor",
	Summary:    "edits the reference under a language model, placing each tuple once (not from the paper)",
	Version:    1,
	IgnoresDev: true,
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
	return errors.Join(models.Within("style", s.Style, 0, 100), models.Within("hypotheses", s.Hypotheses, 1, 256),
		models.Within("hidden", s.Hidden, 2*shapeWidth, 1024), models.Within("steps", s.Steps, 1, models.MaxUpdates))
}

func (s *settings) Stage() experiments.Stage { return s.training }

// updates stops short of Steps on a small dataset, which the writer would learn by heart.
func (t training) updates(instances int) int {
	const epochs = 10
	return min(t.Steps, (epochs*instances+batchSize-1)/batchSize)
}

func (t training) Build(ctx context.Context, env *experiments.Env) error {
	m, err := t.newModel(env)
	if err != nil {
		return err
	}
	if err := m.learn(ctx, env, t.updates(len(env.Train))); err != nil {
		return err
	}
	return nn.Save(filepath.Join(env.Dir, weightsFile), m.tensors())
}

// Fit copies the stage's weights, since Load has only the run's own folder.
func (s *settings) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.StageDir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env.Progress), nn.Save(filepath.Join(env.Dir, weightsFile), m.tensors())
}

func (s *settings) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.Dir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env.Progress), nil
}

func (t training) load(env *experiments.Env, dir string) (*model, error) {
	m, err := t.newModel(env)
	if err != nil {
		return nil, err
	}
	return m, nn.Load(filepath.Join(dir, weightsFile), m.tensors())
}

// timeFor estimates reading some tokens. Work outside the products is about as much again.
func (t training) timeFor(tokens float64, size experiments.Size, precision experiments.Precision) time.Duration {
	flop := 2 * tokens * float64(t.Hidden*(13*t.Hidden+size.Words/2))
	return nn.TimeFor(flop, precision == experiments.BFloat16) + nn.TimeFor(flop, true)
}

func (t training) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return t.timeFor(3*float64(t.updates(size.Train)*batchSize)*(size.SentenceLength+1), size, precision)
}

func (s *settings) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	const perDraft = 3 * time.Microsecond // to weigh its moves
	drafts := float64(size.Test*s.Hypotheses) * (size.SentenceLength + size.RecordLength)
	return s.timeFor(drafts, size, precision) + time.Duration(drafts)*perDraft
}
