package runs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// The sizes of the splits that conformance is checked on.
const conformTrain, conformInputs = 200, 16

// A Conformance checks that systems and metrics keep their contracts. It uses a
// small part of a dataset's training and dev splits, and writes to no log.
type Conformance struct {
	Data *corpus.Dataset
	// Dir takes the files of the runs.
	Dir string
	// Tell is called with each rule, and with nil if it is kept.
	Tell func(rule string, broken error)
}

// check tells how a rule fares, and returns whether it is kept.
func (c Conformance) check(rule string, try func() error) bool {
	err := guard(try)
	c.Tell(rule, err)
	return err == nil
}

// sample returns a copy that a system may damage.
func (c Conformance) sample() *corpus.Dataset {
	head := func(split []corpus.Instance, n int) []corpus.Instance {
		split = slices.Clone(split[:min(len(split), n)])
		for i, in := range InputsFor(experiments.Method{NeedsReferenceRecord: true}, split) {
			split[i] = corpus.Instance{Input: in, Sentence: slices.Clone(split[i].Sentence)}
		}
		return split
	}
	data := corpus.New(c.Data.Info, head(c.Data.Train, conformTrain), head(c.Data.Dev, conformInputs), head(c.Data.Dev, conformInputs))
	data.Language = c.Data.Language
	return data
}

// System checks one entry of a spec.
func (c Conformance) System(ctx context.Context, entry experiments.Entry, seeds []uint64) {
	if entry.Method.ReadyMade {
		c.readyMade(ctx, entry, seeds)
		return
	}
	first := &trial{entry: entry, data: c.sample(), seed: seeds[0], threads: 1}
	if !c.check("writes one output for each input", func() error { return first.run(ctx, c.Dir) }) {
		return
	}
	c.check("leaves the training data as it is", func() error {
		if d := first.data; corpus.New(d.Info, d.Train, d.Dev, d.Test).Hash != d.Hash {
			return errors.New("env.Train has changed, and all runs share it; edit a copy")
		}
		return nil
	})
	rule, second := "repeats itself with the same seed and more threads", &trial{entry: entry, data: c.sample(), seed: seeds[0], threads: 2}
	if entry.Method.Deterministic {
		rule, second.seed = "repeats itself with another seed and more threads", seeds[0]+1
	}
	c.check(rule, func() error {
		err := second.run(ctx, c.Dir)
		return first.compare(second.outputs, err)
	})
	if loader, ok := entry.New().(experiments.Loader); ok {
		c.check("writes the same when loaded again", func() error {
			env := *first.env
			env.Dev = nil
			generator, err := loader.Load(ctx, &env)
			if err != nil {
				return err
			}
			return first.compare(generate(ctx, generator, first.inputs()))
		})
	}
	c.check("takes names and numbers that training lacks", func() error {
		_, err := generate(ctx, first.generator, withNewValues(first.inputs()))
		return err
	})
}

// Fingerprint hashes what an entry writes and plots on the little data. It changes
// with the system's behaviour, and so shows when the method's version must.
func (c Conformance) Fingerprint(ctx context.Context, entry experiments.Entry, seed uint64) (string, error) {
	t := &trial{entry: entry, data: c.sample(), seed: seed, threads: 1}
	err := t.run(ctx, c.Dir)
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %v", t.outputs, t.curves.all()))), err
}

func (c Conformance) readyMade(ctx context.Context, entry experiments.Entry, seeds []uint64) {
	if entry.Method.Deterministic {
		seeds = seeds[:1]
	}
	for _, seed := range seeds {
		t := &trial{entry: entry, data: c.Data, seed: seed, threads: 1}
		c.check(fmt.Sprintf("has one output for each test input, with seed %d", seed), func() error { return t.run(ctx, c.Dir) })
	}
}

func withNewValues(inputs []corpus.Input) []corpus.Input {
	renew := func(token string) string {
		if corpus.IsNumber(token) {
			return "907" + token
		}
		return "Žy_" + token
	}
	for _, in := range inputs {
		for i, t := range in.Record {
			in.Record[i] = corpus.Tuple{Type: t.Type, Value: renew(t.Value), Entity: renew(t.Entity)}
		}
	}
	return inputs
}

// Metric checks one metric.
func (c Conformance) Metric(ctx context.Context, metric experiments.Metric) {
	data := c.sample()
	judge := NewJudge(metric, data, c.Dir)
	human, _ := humanSystem(data.Test).Generate(ctx, nil) // It cannot fail.
	var verdicts []experiments.Verdict
	scored := c.check("gives one verdict on each output", func() error {
		if err := judge.Prepare(ctx, func() int { return 1 }, func(float64) {}); err != nil {
			return err
		}
		all, err := judge.Assess(ctx, data.Test, human)
		verdicts = all.Verdicts
		return err
	})
	if !scored {
		return
	}
	c.check("is finite on empty outputs", func() error {
		_, err := judge.Assess(ctx, data.Test, make([]corpus.Sentence, len(human)))
		return err
	})
	c.check("judges each output by itself", func() error {
		for i, among := range verdicts {
			alone, err := judge.Assess(ctx, data.Test[i:i+1], human[i:i+1])
			if err != nil {
				return err
			}
			if stats := alone.Verdicts[0].Stats; !slices.Equal(stats, among.Stats) {
				return fmt.Errorf("output %d has the statistics %v among others, but %v alone", i+1, among.Stats, stats)
			}
		}
		return nil
	})
}
