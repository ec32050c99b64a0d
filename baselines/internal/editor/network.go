package editor

import (
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

const batchSize = 32

// A network is weights and the engine that runs them.
type network struct {
	engine  *kernel.Engine
	params  *nn.Params
	threads func() int
}

func newNetwork(env *experiments.Env) (network, error) {
	engine, err := train.NewEngine(env)
	return network{engine, nn.NewParams(env.Seed), env.Threads}, err
}

func (n network) run(g *nn.Graph) error {
	n.engine.SetThreads(n.threads())
	return g.Run()
}

// trainer returns the trainer of g, whose batches draw sets.
func (n network) trainer(env *experiments.Env, g *nn.Graph, updates int, prefix string, draw func(u train.Update)) *train.Trainer {
	return &train.Trainer{
		Env: env, Prefix: prefix, Engine: n.engine, Params: n.params,
		Budget: train.Budget{Updates: updates}, Schedule: train.Triangular(0.008, 30, updates), Clip: 5,
		Objective: func(u train.Update) (float64, error) {
			draw(u)
			return g.Loss(u.Seed)
		},
	}
}
