package formal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/nn"
)

// The poster's three systems differ in one setting each.
var (
	WithPredictor = method("with-predictor", "The poster's controllable encoder-decoder.", func(*controllable) {})
	NoPredictor   = method("no-predictor", "with-predictor without the loss through the control predictor.", func(c *controllable) { c.Lambda = 0 })
	OneShot       = method("one-shot", "with-predictor that explores only once.", func(c *controllable) { c.Rounds = 1 })
)

// Autoencoder shows what the three start from.
var Autoencoder = experiments.Method{
	Name:       "autoencoder",
	Summary:    "with-predictor after its pretraining alone, which should give back its input.",
	Version:    Version,
	IgnoresDev: true,
	New: func() experiments.System {
		c := defaults()
		return &autoencoder{c.Shape, c.Optimizer, c.Settings, c.Pretrain}
	},
}

func method(name, summary string, change func(*controllable)) experiments.Method {
	return experiments.Method{Name: name, Summary: summary, Version: Version, New: func() experiments.System {
		c := defaults()
		change(&c)
		return &c
	}}
}

type controllable struct {
	Shape
	models.Optimizer
	models.Budget
	synonyms.Settings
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
		Budget: models.Budget{Updates: 2500, Pretrain: 400, Anneal: true, CheckEvery: 175},
		Rounds: 3, Lambda: 0.1, Temperature: 0.01, PredictorWidth: 32, PredictorUpdates: 900,
	}
	c.Trust = 1e-7 // Most sentences can reach a level only through doubtful swaps.
	return c
}

func (controllable) Levels() []corpus.Level { return synonyms.Levels() }

func (c controllable) Validate() error {
	return errors.Join(c.pretraining().Validate(), c.Budget.Validate(), models.Within("rounds", c.Rounds, 1, 1000),
		models.Within("lambda", c.Lambda, 0, 0.99), models.Within("temperature", c.Temperature, 1e-3, 1),
		models.Within("predictor_width", c.PredictorWidth, 4, 2048), models.Within("predictor_updates", c.PredictorUpdates, 1, 1_000_000))
}

func (c controllable) pretraining() pretraining {
	return pretraining{c.Shape, c.Optimizer, c.Settings, c.Pretrain}
}

func (c controllable) Stage() experiments.Stage { return c.pretraining() }

func (c controllable) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	generated := 0.2
	if c.Lambda > 0 {
		generated = 0.5
	}
	drafts := 2 * size.Train * (c.Rounds - 1) / 3 // Writing is a third of the work of learning.
	return c.Shape.TimeFor((c.Updates-c.Pretrain)*c.Batch+drafts, generated, size, precision) + c.Settings.TimeFor(2*c.Rounds*size.Train, size)
}

func (c controllable) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	writer, err := models.TrainOnce(ctx, env, c, func() error { return c.train(ctx, env) })
	if err != nil {
		return nil, err
	}
	return writer, os.RemoveAll(filepath.Join(env.Dir, exploredDir))
}

func (c controllable) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := c.untrained(env)
	if err != nil {
		return nil, err
	}
	return writer, models.LoadTrained(env.Dir, n.Params)
}

type autoencoder pretraining

const autoencoderFile = "autoencoder.safetensors"

func (a autoencoder) Validate() error          { return pretraining(a).Validate() }
func (a autoencoder) Stage() experiments.Stage { return pretraining(a) }

func (a autoencoder) Estimate(size experiments.Size, precision experiments.Precision) time.Duration {
	return a.Shape.TimeFor(size.Test, 0, size, precision)
}

func (a autoencoder) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := a.pretrained(env)
	if err != nil {
		return nil, err
	}
	return writer, nn.Save(filepath.Join(env.Dir, autoencoderFile), n.Params.Tensors())
}

func (a autoencoder) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	n, writer, err := a.untrained(env)
	if err != nil {
		return nil, err
	}
	return writer, nn.Load(filepath.Join(env.Dir, autoencoderFile), n.Params.Tensors())
}
