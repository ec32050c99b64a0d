package render

import (
	"cmp"
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// An example is a test instance with what some systems made of it.
type example struct {
	ID              string          `json:"id"`
	Record          []fact          `json:"record"`
	ReferenceRecord []fact          `json:"referenceRecord"`
	Reference       []stretch       `json:"reference"`
	Level           corpus.Control  `json:"level,omitempty"`
	Outputs         map[int]*output `json:"outputs"` // by row

	instance  corpus.Instance
	reference passage
}

type output struct {
	Text []stretch `json:"text"`
	// Errors is nil if no metric has looked for any.
	Errors map[experiments.FindingKind][]fact `json:"errors,omitzero"`
}

// A fact is a tuple's type, value and entity, without the keys that would double its size.
type fact [3]string

func (t table) factsOf(record corpus.Record) []fact {
	facts := make([]fact, len(record))
	for i, tuple := range text.Record(t.Labels.On(record)) {
		facts[i] = fact{tuple.Type, tuple.Value, tuple.Entity}
	}
	return facts
}

// examples reads each row's outputs at some positions, which may come in any order and twice.
func (t table) examples(ctx context.Context, log *runlog.Log, wanted [][]int) (map[int]*example, error) {
	ascending := func(positions []int) []int { return slices.Compact(slices.Sorted(slices.Values(positions))) }
	all := ascending(slices.Concat(wanted...))
	instances, instancesErr := log.InstancesAt(ctx, t.Hash, all)
	convention, err := reports.Convention(ctx, log, t.Task, t.Hash)
	if err := cmp.Or(instancesErr, err); err != nil {
		return nil, err
	}
	examples := map[int]*example{}
	for i, in := range instances {
		reference := paintReference(in, convention.Shown(in, in.Reference))
		examples[all[i]] = &example{
			in.ID, t.factsOf(in.Record), t.factsOf(in.ReferenceRecord), reference.stretches(), in.Control, map[int]*output{}, in, reference,
		}
	}
	for r, row := range t.Rows {
		run, positions := row.Shown(), ascending(wanted[r])
		if run == nil {
			continue
		}
		written, writtenErr := log.OutputsAt(ctx, run.ID, positions)
		readings, err := t.readings(ctx, log, run, positions)
		if err := cmp.Or(writtenErr, err); err != nil {
			return nil, err
		}
		for i, sentence := range written {
			e, tokens := examples[positions[i]], corpus.Fields(sentence)
			e.Outputs[r] = t.output(e, tokens, convention.Shown(e.instance, tokens), readings[i])
		}
	}
	return examples, nil
}

// readings has what the content metrics found in some of a run's outputs, in the order of the columns.
func (t table) readings(ctx context.Context, log *runlog.Log, run *runlog.Run, positions []int) ([][]reading, error) {
	readings, read := make([][]reading, len(positions)), map[string]bool{}
	for _, c := range t.ColumnsOf(experiments.Content) {
		column := t.Columns[c]
		if _, has := run.Scores[column.Name]; !has || read[column.Metric] {
			continue
		}
		read[column.Metric] = true
		findings, findingsErr := log.FindingsAt(ctx, run.ID, column, positions)
		tokens, err := log.TokensAt(ctx, run.ID, column, positions)
		if err := cmp.Or(findingsErr, err); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(findings, func(f []experiments.Finding) bool { return len(f) > 0 }) {
			continue // It only counts, as BLEU does.
		}
		for i, found := range findings {
			r := reading{findings: found}
			if tokens != nil {
				r.tokens = tokens[i]
			}
			readings[i] = append(readings[i], r)
		}
	}
	return readings, nil
}

func (t table) output(e *example, written corpus.Sentence, shown string, readings []reading) *output {
	p := newPassage(shown)
	if t.Task == corpus.Rewrite {
		p.compare(e.reference, "", changed)
		return &output{Text: p.stretches()}
	}
	o := &output{}
	if readings != nil {
		o.Errors = map[experiments.FindingKind][]fact{}
	}
	for _, f := range p.paintOutput(e.instance, e.reference, written, readings) {
		if f.Kind != experiments.Stated {
			o.Errors[f.Kind] = append(o.Errors[f.Kind], t.factsOf(corpus.Record{f.Tuple})...)
		}
	}
	o.Text = p.stretches()
	return o
}
