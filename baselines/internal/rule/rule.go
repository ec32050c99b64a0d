// Package rule is the paper's rule-based method (section 6.1, appendix A). It
// treats y′ as a template: it finds where y′ states each tuple of x′, matches those
// tuples with x's, and swaps the values. It adds and deletes no words, so it keeps
// all of the style, misses what y′ has no slot for, and leaves other slots stale.
package rule

import (
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/match"
	"github.com/ctrltext/ctrltext/experiments"
)

// Method is the rule-based method. It has no settings.
var Method = experiments.Method{
	Name:                 "rule",
	Summary:              "swaps the values of x into the reference, by Kuhn–Munkres matching and indicative tokens",
	Version:              1,
	Needs:                experiments.Needs{Task: corpus.Describe},
	Deterministic:        true,
	NeedsReferenceRecord: true,
	Tokenized:            true,
	Probeable:            true,
	New:                  func() experiments.System { return &system{} },
}

type system struct{}

func (*system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return generator{learnCues(env.Train)}, nil
}

type generator struct{ cues *cues }

func (g generator) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if in.ReferenceRecord == nil {
			return nil, fmt.Errorf("input %d has no record for its reference, which the rule-based method needs", i+1)
		}
		outputs[i] = g.rewrite(in)
	}
	return outputs, nil
}

func (g generator) rewrite(in corpus.Input) corpus.Sentence {
	in.Record = in.Record.Literal()
	t := g.cues.template(in.ReferenceRecord.Literal(), in.Reference)
	output := slices.Clone(in.Reference)
	for slot, i := range corpus.Match(t.slots, in.Record) {
		// Where the fact is unchanged, the reference's own word for it stays.
		if i == match.None || in.Record[i].Value == t.slots[slot].Value {
			continue
		}
		for _, at := range t.places[slot] {
			output[at] = in.Record[i].Value
		}
	}
	return output
}
