package formal

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/models/train"
)

// The poster's three systems differ in one setting each.
var (
	WithPredictor = method("with-predictor", "The poster's controllable encoder-decoder, with any of our additions.", func(*controllable) {})
	NoPredictor   = method("no-predictor", "with-predictor without the loss through the control predictor.", func(c *controllable) { c.Lambda = 0 })
	OneShot       = method("one-shot", "with-predictor that explores only once.", func(c *controllable) { c.Rounds = 1 })
)

// Autoencoder shows what the three start from.
var Autoencoder = func() experiments.Method {
	m := Method("autoencoder", "with-predictor after its pretraining alone, which should give back its input.", func() experiments.System {
		return new(autoencoder(defaults().pretraining()))
	})
	m.Needs.Language, m.IgnoresControl, m.IgnoresDev = true, true, true
	return m
}()

func method(name, summary string, change func(*controllable)) experiments.Method {
	m := Method(name, summary, func() experiments.System {
		c := defaults()
		change(&c)
		return &c
	})
	m.Needs.Language, m.Needs.Controls = true, reward.Raised
	return m
}

type controllable struct {
	Shape
	train.Optimizer
	train.Budget
	synonyms.Settings
	Additions Additions `json:"additions,omitzero"`
	// Rounds is the number of explorations, which share the updates after pretraining.
	Rounds int `json:"rounds"`
	// Lambda weighs the loss through the predictor: λ.
	Lambda float32 `json:"lambda"`
	// Temperature softens the choices that the predictor reads.
	Temperature      float32 `json:"temperature"`
	PredictorWidth   int     `json:"predictor_width"`
	PredictorUpdates int     `json:"predictor_updates"`
}

func defaults() controllable {
	c := controllable{
		Shape: DefaultShape(), Optimizer: DefaultOptimizer(), Settings: synonyms.Defaults(),
		Budget: train.Budget{Updates: 2500, Pretrain: 400, Anneal: true, CheckEvery: 175},
		Rounds: 3, Lambda: 0.1, Temperature: 0.01, PredictorWidth: 32, PredictorUpdates: 900,
	}
	c.Trust = 1e-7 // Most sentences can reach a level only through doubtful swaps.
	return c
}

func (c controllable) Validate() error {
	return errors.Join(c.pretraining().Validate(), c.Budget.Validate(), train.Within("rounds", c.Rounds, 1, 1000),
		train.Within("lambda", c.Lambda, 0, 0.99), train.Within("temperature", c.Temperature, 1e-3, 1),
		train.Within("predictor_width", c.PredictorWidth, 4, 2048), train.Within("predictor_updates", c.PredictorUpdates, 1, 1_000_000))
}

func (c controllable) pretraining() pretraining {
	return pretraining{c.Shape, c.Optimizer, c.Settings, c.Additions, c.Pretrain}
}

func (c controllable) Stage() experiments.Stage { return c.pretraining() }

func (c controllable) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	if err := c.train(ctx, env); err != nil {
		return nil, err
	}
	writer, err := c.Load(ctx, env)
	return writer, errors.Join(err, os.RemoveAll(filepath.Join(env.Dir, exploredDir)))
}

func (c controllable) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := c.pretraining().untrained(env)
	if err != nil {
		return nil, err
	}
	return writer, train.LoadModel(env.Dir, n.Params)
}

type autoencoder pretraining

const autoencoderFile = "autoencoder.safetensors"

func (a autoencoder) Validate() error          { return pretraining(a).Validate() }
func (a autoencoder) Stage() experiments.Stage { return pretraining(a) }

func (a autoencoder) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := pretraining(a).pretrained(env)
	if err != nil {
		return nil, err
	}
	return writer, train.Save(filepath.Join(env.Dir, autoencoderFile), n.Params.Tensors())
}

func (a autoencoder) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := pretraining(a).untrained(env)
	if err != nil {
		return nil, err
	}
	return writer, train.Load(filepath.Join(env.Dir, autoencoderFile), n.Params.Tensors())
}
