// Package extractor scores content by relation extraction, as section 6.2 does after
// Wiseman et al. (2017). A network labels each pair of an entity and a number in the
// output with a type or none, and the tuples found are compared with the record.
package extractor

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/probe"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// The statistics of a verdict.
const (
	rightStat    = iota // extracted tuples that are in x
	foundStat           // extracted tuples
	recalledStat        // numeric tuples of x that were extracted
	wantedStat          // numeric tuples of x
	stats
)

func precision(sum []float64) float64 { return experiments.Percent(sum[rightStat], sum[foundStat]) }
func recall(sum []float64) float64    { return experiments.Percent(sum[recalledStat], sum[wantedStat]) }

// Metric yields precision and recall.
var Metric = experiments.Metric{
	Name:    "extractor",
	Version: 2,
	Scores: []experiments.Score{
		{
			Name: "precision", Title: "Precision", Aspect: experiments.Content, Selects: true, Value: precision,
			Summary: "Of the numbers that a learned judge reads in the output, the share that are right.",
		},
		{
			Name: "recall", Title: "Recall", Aspect: experiments.Content, Selects: true, Value: recall,
			Summary: "The share of the record's numbers that a learned judge finds rightly stated.",
		},
	},
	Prepare: func(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		return prepare(ctx, data, res)
	},
	Needs:     experiments.Needs{Task: corpus.Describe},
	Probeable: true, Accelerated: true,
}

const (
	width = 64 // each way
	batch = 32 // sentences
)

type extractor struct {
	judge.Trained
	entities     entities
	anyNumber    bool
	words, types *nn.Vocabulary
	reader       *judge.Reader
}

func prepare(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (x *extractor, err error) {
	x = &extractor{entities: newEntities(data.Train), anyNumber: slices.ContainsFunc(data.Train, hasMoreThanCounts)}
	words, types := nn.Counts{}, nn.Counts{}
	var numeric []corpus.Instance
	for _, in := range data.Train {
		if slices.ContainsFunc(in.Sentence, x.isNumber) {
			numeric = append(numeric, in)
			words.Add(x.read(in.Sentence).words...)
			for _, t := range in.Record {
				if corpus.IsQuantity(t.Value) {
					types.Add(t.Type)
				}
			}
		}
	}
	if len(types) == 0 {
		return nil, errors.New("precision and recall count numeric tuples, and the training split states none; use fidelity and residual")
	}
	x.words, x.types = words.Vocabulary(0, 3), types.Vocabulary(0, 1)
	x.reader, err = judge.NewReader(res.Device, judge.Design{
		Tokens:     []judge.Feature{{IDs: x.words.Len(), Width: 48}, {IDs: subjectIDs, Width: 8}, {IDs: orderIDs, Width: 8}},
		NewEncoder: newEncoder, StateWidth: 2 * width,
		Places: 1, Labels: x.types.Len(),
		Updates: judge.Updates(len(data.Train), batch, 5, 4000), LearningRate: 0.005,
	})
	if err != nil {
		return nil, err
	}
	batches, damage, rng := train.NewShuffle(numeric, batch, 1), probe.From(data, probe.ForTraining), rand.New(rand.NewPCG(1, 0))
	x.Trained, err = x.reader.Prepare(ctx, res, judge.Data{
		Draw: func(update int) (cases []judge.Case) {
			for _, in := range batches.Batch(update) {
				cases = append(cases, x.lessons(in, damage, rng)...)
			}
			return cases
		},
		Audit:   func(ctx context.Context) ([]experiments.Check, error) { return x.audit(ctx, data.Test) },
		Audited: data.PairsHash,
	})
	return x, err
}

func newEncoder(ps *nn.Params, in int) judge.Encoder {
	first, second := ps.BiLSTM("first", in, width), ps.BiLSTM("second", 2*width, width)
	return func(g *nn.Graph, x *nn.Node, tokens *nn.Tokens) *nn.Node {
		return second.Apply(g, first.Apply(g, nn.Dropout(g, x, 0.1), tokens), tokens)
	}
}

func (x *extractor) Signature() string { return fmt.Sprintf("bilstm:2x%d|judge:%s", width, x.Hash) }

func (x *extractor) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) (verdicts []experiments.Verdict, _ error) {
	for chunk := range slices.Chunk(outputs, judge.Chunk) {
		var cases []judge.Case
		readings, given := make([]reading, len(chunk)), instances[len(verdicts):]
		for i, output := range chunk {
			if judge.Overlong(output) {
				continue
			}
			if readings[i] = x.read(output, given[i].Record, given[i].ReferenceRecord); len(readings[i].numbers) == 0 {
				readings[i].mentions = nil
			}
			for _, subject := range readings[i].mentions {
				cases = append(cases, x.ask(readings[i], subject))
			}
		}
		labels, err := x.reader.Label(ctx, cases)
		if err != nil {
			return nil, err
		}
		for i, r := range readings {
			v := x.compare(x.facts(chunk[i], r, labels), given[i].Input)
			if judge.Overlong(chunk[i]) { // It got each fact wrong, so that it lowers precision too.
				v.Stats[foundStat] = v.Stats[wantedStat]
			}
			verdicts, labels = append(verdicts, v), labels[len(r.mentions):]
		}
	}
	return verdicts, nil
}

// facts reads those of a sentence, each once, from the labels of its mentions.
func (x *extractor) facts(s corpus.Sentence, r reading, labels [][]int) (found []experiments.Finding) {
	for m, subject := range r.mentions {
		for n, place := range r.numbers {
			if labels[m][n] == none {
				continue
			}
			t := corpus.Tuple{Type: x.types.Token(labels[m][n]), Value: s[place], Entity: subject.name}
			at := x.find(found, t)
			if at < 0 {
				at, found = len(found), append(found, experiments.Finding{Tuple: t})
			}
			found[at].Places = append(found[at].Places, place)
		}
	}
	return found
}

func (x *extractor) find(facts []experiments.Finding, t corpus.Tuple) int {
	return slices.IndexFunc(facts, func(f experiments.Finding) bool { return x.entities.matches(t, f.Tuple) })
}

func (x *extractor) compare(found []experiments.Finding, in corpus.Input) experiments.Verdict {
	wanted := x.entities.numeric(in.Record)
	v := experiments.Verdict{Stats: make([]float64, stats)}
	v.Stats[foundStat], v.Stats[wantedStat] = float64(len(found)), float64(len(wanted))
	for _, t := range wanted {
		f := experiments.Finding{Kind: experiments.Missing, Tuple: t}
		if at := x.find(found, t); at >= 0 {
			f.Kind, f.Places = experiments.Stated, found[at].Places
			v.Stats[recalledStat]++
		}
		v.Findings = append(v.Findings, f)
	}
	for _, f := range found {
		if x.entities.holds(wanted, f.Tuple) {
			v.Stats[rightStat]++
			continue
		}
		f.Kind = experiments.Wrong
		// A number kept from the reference is stale, even if its subject was replaced.
		if slices.ContainsFunc(in.ReferenceRecord, func(old corpus.Tuple) bool { return old.Type == f.Tuple.Type && old.Value == f.Tuple.Value }) {
			f.Kind = experiments.Stale
		}
		v.Findings = append(v.Findings, f)
	}
	return v
}
