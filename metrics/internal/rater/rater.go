// Package rater holds what the pretrained judges share: batching, a memory of the sentences that
// they have rated, and their agreement with people.
package rater

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Question is all that a judge reads of one output.
type Question struct {
	Output string
	// Source is what the output is held to, and Excuse how far it may go beyond that, from 0 to 1.
	Source string
	Excuse float64
}

// A Network rates each question of a batch from 0 to 100.
type Network func(batch []Question) ([]float32, error)

// A Rater is a judge's model. It is safe for concurrent use.
type Rater struct {
	signature string
	newWorker func() *worker
	memory    *memory
	mu        sync.Mutex
	idle      []*worker
	packed    sync.Once
}

// A worker has buffers of its own, and shares the model's weights.
type worker struct {
	engine *kernel.Engine
	rate   Network
}

// Load fetches a model, and reads it with some layers to tune.
func Load(ctx context.Context, source pretrained.Source, tuned int) (files pretrained.Files, m *pretrained.Model, err error) {
	if files, err = source.Fetch(ctx); err == nil {
		m, err = files.Load(tuned)
	}
	return files, m, err
}

var raters sync.Map // by name, so that all datasets share one copy of the weights

// New returns the rater of a loaded model. The metric's name, version and settings must tell its ratings from any others.
func New(metric experiments.Metric, settings string, files pretrained.Files, m *pretrained.Model, wire func(*pretrained.Pass) Network) *Rater {
	r := &Rater{signature: fmt.Sprintf("%s|model:%.8s", settings, files.Hash)}
	r.memory = &memory{name: fmt.Sprintln(metric.Name, metric.Version, r.signature, kernel.Name(), kernel.HasBFloat16())}
	r.newWorker = func() *worker {
		engine := kernel.Quickest()
		return &worker{engine, wire(m.NewPass(engine))}
	}
	shared, _ := raters.LoadOrStore(r.memory.name, r)
	return shared.(*Rater)
}

func (r *Rater) borrow() (w *worker, err error) {
	// The first pass packs the weights, and later ones only read them.
	r.packed.Do(func() {
		w = r.newWorker()
		_, err = w.rate([]Question{{Output: "a", Source: "b"}})
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	switch last := len(r.idle) - 1; {
	case w != nil:
	case last < 0:
		w = r.newWorker()
	default:
		w, r.idle = r.idle[last], r.idle[:last]
	}
	return w, err
}

func (r *Rater) giveBack(w *worker) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, w)
}

// batchBytes is the text in a batch: some 500 tokens, which repay reading the weights and stay in cache.
const batchBytes = 2000

// Rate answers from memory where it can. A rating does not depend on what else is asked.
func (r *Rater) Rate(ctx context.Context, questions []Question, threads func() int) ([]float64, error) {
	if unknown := r.memory.lacks(questions); len(unknown) > 0 {
		if err := r.learn(ctx, unknown, threads); err != nil {
			return nil, err
		}
	}
	return r.memory.recall(questions), nil
}

func (r *Rater) learn(ctx context.Context, questions []Question, threads func() int) error {
	w, err := r.borrow()
	defer r.giveBack(w)
	for len(questions) > 0 && err == nil {
		n := 0
		for size := 0; n < len(questions) && size < batchBytes; n++ {
			size += len(questions[n].Output) + len(questions[n].Source) + 8
		}
		var ratings []float32
		w.engine.SetThreads(threads())
		if ratings, err = w.rate(questions[:n]); err == nil {
			r.memory.add(questions[:n], ratings)
			questions, err = questions[n:], ctx.Err()
		}
	}
	return err
}

// Shares returns the softmax of some logits.
func Shares(logits []float32) []float64 {
	shares := make([]float64, len(logits))
	for i, logit := range logits {
		shares[i] = math.Exp(float64(logit - slices.Max(logits)))
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}
