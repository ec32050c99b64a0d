package nn

import (
	"context"
	"errors"
	"io/fs"
	"time"
)

// SaveEvery is the most training that a kill can lose.
const SaveEvery = 45 * time.Second

// Resume is Load for the state of a training, which may not have begun.
func Resume(path string, state []Tensor) error {
	if err := Load(path, state); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// A Course trains one graph for a fixed number of updates, at a rate that rises
// over Warmup and falls to 0 at the end.
type Course struct {
	Graph           *Graph
	Params          *Params
	Updates, Warmup int
	Rate, Clip      float64
	Threads         func() int
	// Feed sets the batch of an update, counted from 0, and says whether it has any.
	// It may have a state of its own, so a resumed course feeds its past again.
	Feed func(update int) bool
	// After follows each update that is made.
	After func(update int)
	// StateFile keeps the training, with Extra, so that it can resume to the same weights.
	StateFile string
	Extra     []Tensor
}

// Run makes the updates that the state file lacks.
func (c Course) Run(ctx context.Context) error {
	engine := c.Graph.context.Engine
	adam := NewAdam(engine, c.Params, c.Clip)
	state := append(adam.Tensors(), c.Extra...)
	if err := Resume(c.StateFile, state); err != nil {
		return err
	}
	made, saved := adam.Updates(), time.Now()
	for update := range c.Updates {
		if !c.Feed(update) {
			continue
		}
		if made--; made >= 0 {
			continue
		}
		if stopped := ctx.Err(); stopped != nil || time.Since(saved) > SaveEvery {
			if err := errors.Join(stopped, Save(c.StateFile, state)); err != nil {
				return err
			}
			saved = time.Now()
		}
		engine.SetThreads(c.Threads())
		c.Graph.Seed(uint64(update))
		if err := c.Graph.Run(); err != nil {
			return err
		}
		if err := adam.Update(c.Rate * min(float64(update+1)/float64(c.Warmup), 1-float64(update)/float64(c.Updates))); err != nil {
			return err
		}
		c.After(update)
	}
	engine.Recycle()
	return Save(c.StateFile, state) // What the caller does next takes time too.
}
