// Package editor rewrites the reference so that it states each tuple of the record
// once, and no other. It is not from the paper.
//
// A tagger finds the facts in y′. A search then mends one flaw at a time: a stale fact
// or a missing one. Each edit puts a phrase from training in a gap, and a filler, which
// reads both sides of the gap, says how doubtful that is.
package editor

import (
	"context"
	"errors"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// Method is the editor.
var Method = experiments.Method{
	Name:       "editor",
	Summary:    "edits the reference phrase by phrase, placing each tuple once (not from the paper)",
	Version:    3,
	Needs:      experiments.Needs{Task: corpus.Describe},
	IgnoresDev: true,
	Tokenized:  true,
	Probeable:  true,
	New: func() experiments.System {
		return &settings{Style: 3, Caution: 3, MaxDoubt: 5.5, Hypotheses: 2, training: training{Hidden: 128, Steps: 5000}}
	},
}

// The names differ from those of the paper's models, so that a spec that resizes
// those leaves the editor alone.
type settings struct {
	// Style is the cost of each word that goes from the reference or comes into it. An edit also costs its doubt, squared.
	Style float64 `json:"style"`
	// Caution is the log odds at which the filler leaves no doubt of an edit, and MaxDoubt how far short of that one may fall.
	Caution    float64 `json:"caution"`
	MaxDoubt   float64 `json:"max_doubt"`
	Hypotheses int     `json:"hypotheses"`
	training
}

// training is the stage that all settings of the search share.
type training struct {
	Hidden int `json:"hidden"`
	Steps  int `json:"steps"`
}

func (s *settings) Validate() error {
	return errors.Join(train.Within("style", s.Style, 0, 100), train.Within("caution", s.Caution, 0, 20), train.Within("max_doubt", s.MaxDoubt, 1, 20),
		train.Within("hypotheses", s.Hypotheses, 1, 256), train.Within("hidden", s.Hidden, 8, 1024), train.Within("steps", s.Steps, 1, train.MaxUpdates))
}

func (s *settings) Stage() experiments.Stage { return s.training }

func (training) Kind() string { return "editor.training" }

// updates stops short of Steps on a small dataset, which the filler would learn by heart.
func (t training) updates(instances int) int {
	const epochs = 10
	return min(t.Steps, (epochs*instances+batchSize-1)/batchSize)
}

func (t training) Build(ctx context.Context, env *experiments.Env) error {
	m, err := newModel(env)
	if err == nil {
		err = m.learn(ctx, env, t.Hidden, t.updates(len(env.Train)))
	}
	if err != nil {
		return err
	}
	return m.save(env.Dir)
}

// Fit copies the stage's model, since Load has only the run's own folder.
func (s *settings) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.StageDir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env), m.save(env.Dir)
}

func (s *settings) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	m, err := s.load(env, env.Dir)
	if err != nil {
		return nil, err
	}
	return newSearcher(m, s, env), nil
}
