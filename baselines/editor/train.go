package editor

import (
	"context"
	"errors"
	"io/fs"

	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

const (
	batchSize = 32
	plotEvery = 100           // updates
	saveEvery = 3 * plotEvery // so that no point of a curve is cut in two
)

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

// minimize trains on g's cost, from the file state if it exists, and calls feed to set
// each update's batch.
func (n network) minimize(ctx context.Context, state string, g *nn.Graph, updates int, feed, after func(update int)) error {
	const peakRate, warmup, clip = 0.008, 30, 5
	adam := nn.NewAdam(n.engine, n.params, clip)
	if err := nn.Load(state, adam.Tensors()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for update := range updates {
		if err := ctx.Err(); err != nil {
			return err
		}
		// Feeding draws random numbers, so it is repeated for the updates that are made.
		if feed(update); update < adam.Updates() {
			continue
		}
		if err := n.run(g); err != nil {
			return err
		}
		if err := adam.Update(peakRate * min(float64(update+1)/warmup, 1-float64(update)/float64(updates))); err != nil {
			return err
		}
		if after(update + 1); (update+1)%saveEvery == 0 {
			if err := nn.Save(state, adam.Tensors()); err != nil {
				return err
			}
		}
	}
	n.engine.Recycle()
	return nil
}
