// Package check holds plugins to their contracts, and stored runs to their results.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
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
	err := runs.Guard(try)
	c.Tell(rule, err)
	return err == nil
}

// Sample returns the small part of the data, as a copy that a system may damage.
func (c Conformance) Sample() *corpus.Dataset {
	head := func(split []corpus.Instance, n int) []corpus.Instance {
		split = slices.Clone(split[:min(len(split), n)])
		for i, in := range runs.InputsFor(experiments.Method{NeedsReferenceRecord: true}, split) {
			split[i] = corpus.Instance{Input: in, Sentence: slices.Clone(split[i].Sentence), Answers: slices.Clone(split[i].Answers)}
		}
		return split
	}
	data := corpus.New(c.Data.Info, head(c.Data.Train, conformTrain), head(c.Data.Dev, conformInputs), head(c.Data.Dev, conformInputs))
	data.Language, data.HeldOut = c.Data.Language, c.Data.HeldOut
	return data
}

func attempt(entry spec.Entry, data *corpus.Dataset, seed uint64, threads int) *runs.Attempt {
	return &runs.Attempt{Entry: entry, Data: data, Seed: seed, Resources: runs.Alone(threads)}
}

// writesAgain fails unless a generator repeats an attempt's outputs.
func writesAgain(ctx context.Context, a *runs.Attempt, g experiments.Generator) error {
	others, err := runs.Generate(ctx, g, a.Inputs())
	for i, other := range others {
		if !slices.Equal(a.Outputs[i], other) {
			return fmt.Errorf("output %d was %q, and then %q", i+1, a.Outputs[i], other)
		}
	}
	return err
}

// System checks one entry of a spec.
func (c Conformance) System(ctx context.Context, entry spec.Entry, seeds []uint64) {
	if entry.Method.ReadyMade {
		c.readyMade(ctx, entry, seeds)
		return
	}
	first := attempt(entry, c.Sample(), seeds[0], 1)
	if !c.check("writes one output for each input", func() error { return first.Run(ctx, c.Dir) }) {
		return
	}
	c.check("leaves the training data as it is", func() error {
		if d := first.Data; corpus.New(d.Info, d.Train, d.Dev, d.Test).Hash != d.Hash {
			return errors.New("env.Train has changed, and all runs share it; edit a copy")
		}
		return nil
	})
	rule, second := "repeats itself with the same seed and more threads", attempt(entry, c.Sample(), seeds[0], 2)
	if entry.Method.Deterministic {
		rule, second.Seed = "repeats itself with another seed and more threads", seeds[0]+1
	}
	c.check(rule, func() error {
		if err := second.Prepare(ctx, c.Dir); err != nil {
			return err
		}
		return writesAgain(ctx, first, second.Generator)
	})
	if loader, ok := entry.New().(experiments.Loader); ok {
		c.check("writes the same when loaded again", func() error {
			env := *first.Env
			env.Dev = nil
			generator, err := loader.Load(ctx, &env)
			if err != nil {
				return err
			}
			return writesAgain(ctx, first, generator)
		})
	} else if entry.Control != "" && entry.Method.Deterministic {
		c.check("writes the same when asked again, as one fit serves every level", func() error { return writesAgain(ctx, first, first.Generator) })
	}
	c.check("takes names and numbers that training lacks", func() error {
		_, err := runs.Generate(ctx, first.Generator, withNewValues(first.Inputs()))
		return err
	})
}

func (c Conformance) readyMade(ctx context.Context, entry spec.Entry, seeds []uint64) {
	if entry.Method.Deterministic {
		seeds = seeds[:1]
	}
	for _, seed := range seeds {
		t := attempt(entry, c.Data.Whole(), seed, 1)
		c.check(fmt.Sprintf("has one output for each test input, with seed %d", seed), func() error { return t.Run(ctx, c.Dir) })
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
			if corpus.IsImplied(t.Value) {
				continue
			}
			in.Record[i] = corpus.Tuple{Type: t.Type, Value: renew(t.Value), Entity: renew(t.Entity)}
		}
	}
	return inputs
}

// Metric checks one metric.
func (c Conformance) Metric(ctx context.Context, metric experiments.Metric) {
	data := c.Sample()
	judge := runs.NewJudge(metric, data, c.Dir)
	human := runs.Answers(data.Test)
	assess := func(instances []corpus.Instance, outputs []corpus.Sentence) (runlog.Assessment, error) {
		return judge.AssessAll(ctx, runs.Read(experiments.Method{Tokenized: true}, data, instances, outputs))
	}
	var verdicts []experiments.Verdict
	scored := c.check("gives one verdict on each output", func() error {
		if err := judge.Prepare(ctx, runs.Alone(1)); err != nil {
			return err
		}
		all, err := assess(data.Test, human)
		verdicts = all.Verdicts
		return err
	})
	if !scored {
		return
	}
	c.check("is finite on empty outputs", func() error {
		_, err := assess(data.Test, make([]corpus.Sentence, len(human)))
		return err
	})
	c.check("judges each output by itself", func() error {
		for i, among := range verdicts {
			alone, err := assess(data.Test[i:i+1], human[i:i+1])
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
