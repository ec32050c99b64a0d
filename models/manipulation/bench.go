package manipulation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// A Benchmark times the full objective and beam search, through the code that runs use.
type Benchmark struct {
	Arch                string // lstm or transformer
	Dim, Batch, Threads int
	Updates, Sentences  int // how many to time
	// Length, unless it is 0, repeats or cuts every training sentence to that many tokens.
	Length    int
	Precision experiments.Precision
	Device    experiments.Device
}

// Speed is the result of a Benchmark.
type Speed struct {
	Arch       string `json:"arch"`
	Dim        int    `json:"dim"`
	Threads    int    `json:"threads"`
	BFloat16   bool   `json:"bf16"`
	Parameters int    `json:"parameters"`
	// TrainTokens counts the tokens of y and y′, end marks included.
	TrainTokens float64 `json:"train_tokens_per_s"`
	// TrainGFLOPs counts the layers' matrix products, as if no target were masked.
	TrainGFLOPs float64 `json:"train_gflops"`
	// Sentences are searched at width 5 for exactly 25 steps.
	Sentences float64 `json:"sentences_per_s"`
}

func (b Benchmark) system() (p proposed, err error) {
	resize := func(p *proposed) { p.Width, p.Batch, p.Copy, p.Coverage, p.Anneal = b.Dim, b.Batch, true, 1, false }
	switch b.Arch {
	case "transformer":
		t := defaultTransformer()
		resize(&t.proposed)
		return t.proposed, t.Validate()
	case "lstm":
		p = defaultProposed()
		resize(&p)
		return p, p.Validate()
	}
	return p, fmt.Errorf("the architecture is %q, but must be lstm or transformer", b.Arch)
}

func (b Benchmark) stretched(train []corpus.Instance) []corpus.Instance {
	if b.Length == 0 {
		return train
	}
	stretch := func(s corpus.Sentence) corpus.Sentence { return slices.Repeat(s, 1+b.Length/len(s))[:b.Length] }
	train = slices.Clone(train)
	for i, in := range train {
		train[i].Sentence, train[i].Reference = stretch(in.Sentence), stretch(in.Reference)
	}
	return train
}

// Run times training on data's training split, and search on the start of its test split.
func (b Benchmark) Run(ctx context.Context, data *corpus.Dataset) (Speed, error) {
	p, err := b.system()
	if err != nil {
		return Speed{}, err
	}
	env := &experiments.Env{Train: b.stretched(data.Train), Seed: 1, Precision: b.Precision, Plot: func(string, int, float64) {}}
	env.Device, env.Threads = b.Device, func() int { return b.Threads }
	model, trainer, err := p.newTrainer(env, p.objective)
	if err != nil {
		return Speed{}, err
	}
	speed := Speed{Arch: b.Arch, Dim: b.Dim, Threads: b.Threads, BFloat16: b.Precision == experiments.BFloat16, Parameters: model.params.Count()}

	batches := train.NewShuffle(env.Train, b.Batch, env.Seed) // as the trainer draws them
	const untimed = 3
	var start time.Time
	var tokens, tuples int
	for n := range untimed + b.Updates {
		if n == untimed {
			start, tokens, tuples = time.Now(), 0, 0
		}
		if err := cmp.Or(ctx.Err(), trainer.Step(n)); err != nil {
			return Speed{}, err
		}
		for _, in := range batches.Batch(n) {
			tokens += len(in.Sentence) + len(in.Reference) + 2
			tuples += len(in.Record) + len(in.ReferenceRecord)
		}
	}
	seconds := time.Since(start).Seconds()
	speed.TrainTokens, speed.TrainGFLOPs = float64(tokens)/seconds, model.operations(tokens, tuples)/seconds/1e9

	var inputs []corpus.Input
	for _, in := range data.Test[:min(b.Sentences, len(data.Test))] {
		inputs = append(inputs, corpus.Input{Record: in.Record, Reference: in.Reference})
	}
	start = time.Now()
	model.Engine.Recycle()
	searcher := model.NewSearcher(Decoding{Beam: 5, MaxLength: 25})
	searcher.endless = true
	_, err = searcher.Generate(ctx, inputs)
	speed.Sentences = float64(len(inputs)) / time.Since(start).Seconds()
	return speed, err
}

// operations counts those of the products that train on some tokens and tuples. Half of
// the tokens are also encoded, as references.
func (m *Model) operations(tokens, tuples int) float64 {
	n := m.network
	encoder, decoder := 20*n.Width*n.Width, 13*n.Width*n.Width // the weights that a token meets
	if n.Blocks > 0 {
		encoder, decoder = 14*n.Width*n.Width*n.Blocks, 14*n.Width*n.Width*n.Blocks
	}
	return 6 * float64(tokens*(encoder/2+decoder+n.Width*m.generator.Outputs())+tuples*encoder)
}
