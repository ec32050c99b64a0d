// Package rater holds what the pretrained judges share: batching, a memory of the sentences that
// they have rated, and their agreement with people.
package rater

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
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
	newWorker func() (*worker, error)
	memory    *memory
	// turns has a place for each worker that may be busy.
	turns  chan struct{}
	mu     sync.Mutex
	idle   []*worker
	packed bool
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
func New(metric experiments.Metric, device experiments.Device, settings string, files pretrained.Files, m *pretrained.Model, wire func(*pretrained.Pass) Network) *Rater {
	r := &Rater{signature: fmt.Sprintf("%s|model:%.8s", settings, files.Hash)}
	arithmetic, workers := fmt.Sprint(kernel.Name(), " ", kernel.HasBFloat16()), runtime.GOMAXPROCS(0)
	if device == experiments.CUDA {
		arithmetic, _, _ = cuda.Open() // A failure is the first worker's to report.
		workers = 1                    // which fills the GPU
	}
	r.memory, r.turns = &memory{name: fmt.Sprintln(metric.Name, metric.Version, r.signature, arithmetic)}, make(chan struct{}, workers)
	r.newWorker = func() (*worker, error) {
		engine, err := judge.EngineOn(device, kernel.Quickest())
		if err != nil {
			return nil, err
		}
		return &worker{engine, wire(m.NewPass(engine))}, nil
	}
	shared, _ := raters.LoadOrStore(r.memory.name, r)
	return shared.(*Rater)
}

func (r *Rater) borrow() (w *worker, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.idle) - 1; last >= 0 {
		w, r.idle = r.idle[last], r.idle[:last]
		return w, nil
	}
	// The first pass packs the weights, and later ones only read them.
	if w, err = r.newWorker(); err == nil && !r.packed {
		_, err = w.rate([]Question{{Output: "a", Source: "b"}})
		r.packed = err == nil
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
	r.turns <- struct{}{}
	defer func() { <-r.turns }()
	w, err := r.borrow()
	if err != nil {
		return err
	}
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
