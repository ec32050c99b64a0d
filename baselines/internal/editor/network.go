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

func (n network) run(g *nn.Graph) error {
	n.engine.SetThreads(n.threads())
	return g.Run()
}

// predict runs g. For each row of logits it returns the k likeliest classes, k being
// at least 1, and the classes that the row asks for, all with their probabilities.
func (n network) predict(g *nn.Graph, logits *nn.Node, k int, asked [][]int) (likeliest, answers [][]kernel.Choice, err error) {
	if err := n.run(g); err != nil {
		return nil, nil, err
	}
	rows := make([][]kernel.Choice, len(asked))
	for row, classes := range asked {
		rows[row] = make([]kernel.Choice, k+len(classes))
		for i, class := range classes {
			rows[row][k+i].Class = class
		}
		likeliest, answers = append(likeliest, rows[row][:k]), append(answers, rows[row][k:])
	}
	n.engine.Likeliest(rows, k, logits.Value(), make([][]int, len(rows)))
	return likeliest, answers, nil
}

// trainer returns the trainer of g, whose batches draw sets.
func (n network) trainer(env *experiments.Env, g *nn.Graph, updates int, prefix string, draw func(update int)) *train.Trainer {
	return &train.Trainer{
		Env: env, Prefix: prefix, Engine: n.engine, Params: n.params, Objective: train.Minimize(g),
		Budget: train.Budget{Updates: updates}, Schedule: train.Triangular(0.008, 30, updates), Clip: 5,
		Draw: func(update int) bool { draw(update); return true },
	}
}
