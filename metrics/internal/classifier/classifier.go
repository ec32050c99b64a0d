// Package classifier scores content as section 6.2 does for restaurants: a
// Transformer reads one tuple and a sentence, and says whether the sentence states it.
package classifier

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/probe"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// The statistics of a verdict.
const (
	statedStat = iota // tuples of x that the output states
	wantedStat        // tuples of x
	staleStat         // old tuples that the output states
	oldStat           // tuples of x′ whose value is not in x
	stats
)

func fidelity(sum []float64) float64 { return experiments.Percent(sum[statedStat], sum[wantedStat]) }
func residual(sum []float64) float64 { return experiments.Percent(sum[staleStat], sum[oldStat]) }

// Metric yields fidelity and residual.
var Metric = experiments.Metric{
	Name:    "classifier",
	Version: 3,
	Scores: []experiments.Score{
		{
			Name: "fidelity", Title: "Fidelity", Aspect: experiments.Content, Selects: true, Value: fidelity,
			Summary: "The share of the record's facts that a learned judge finds in the output.",
		},
		{
			Name: "residual", Title: "Residual", Aspect: experiments.Content, Selects: true, Value: residual, LowerIsBetter: true,
			Summary: "The share of the reference's own facts that a learned judge still finds in the output.",
		},
	},
	Prepare: func(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		return prepare(ctx, data, res)
	},
	Needs:     experiments.Needs{Task: corpus.Describe},
	Probeable: true, Accelerated: true,
}

var shape = nn.TransformerShape{Width: 96, Heads: 6, Blocks: 3}

const batch = 32 // sentences

type classifier struct {
	judge.Trained
	words, types, values *nn.Vocabulary
	cues                 cues
	reader               *judge.Reader
}

func prepare(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (c *classifier, err error) {
	words, types, values := nn.Counts{}, nn.Counts{}, nn.Counts{}
	for _, in := range data.Train {
		for _, token := range in.Sentence {
			words.Add(strings.ToLower(token))
		}
		for _, t := range in.Record {
			types.Add(t.Type)
			values.Add(t.Value)
		}
	}
	// Rare values stay unknown, so that the judge also learns to find those it has not met.
	c = &classifier{words: words.Vocabulary(absentID, 3), types: types.Vocabulary(0, 1), values: values.Vocabulary(0, 5)}
	c.cues = learnCues(data.Train)
	// More data bears more epochs before it is learned by heart, and a longer training wants smaller steps.
	updates := judge.Updates(len(data.Train), batch, 10+len(data.Train)/14000, 12000)
	c.reader, err = judge.NewReader(res.Device, judge.Design{
		Tokens:     []judge.Feature{{IDs: c.words.Len(), Width: 32}, {IDs: c.words.Len(), Width: 64}, {IDs: c.words.Len(), Width: 32}},
		NewEncoder: newEncoder, StateWidth: shape.Width,
		Places: 4, Questions: []judge.Feature{{IDs: c.types.Len(), Width: 16}, {IDs: c.values.Len(), Width: 48}},
		Hidden: []int{256, 128}, Labels: 2,
		Updates: updates, LearningRate: min(0.002, 0.16/math.Sqrt(float64(updates))),
	})
	if err != nil {
		return nil, err
	}
	questions, damage, batches := newSampler(data.Train, 1), probe.From(data, probe.ForTraining), train.NewShuffle(data.Train, batch, 1)
	c.Trained, err = c.reader.Prepare(ctx, res, judge.Data{
		Draw: func(update int) (cases []judge.Case) {
			for _, in := range batches.Batch(update) {
				cases = append(cases, c.pose(questions.example(pair{in.Record, in.Sentence}, damage)))
			}
			return cases
		},
		Audit:   func(ctx context.Context) ([]experiments.Check, error) { return c.audit(ctx, data.Train, data.Test) },
		Audited: data.PairsHash,
	})
	return c, err
}

func newEncoder(ps *nn.Params, in int) judge.Encoder {
	entry, stack := ps.Dense("entry", in, shape.Width), ps.TransformerEncoder("stack", shape)
	return func(g *nn.Graph, x *nn.Node, tokens *nn.Tokens) *nn.Node {
		return stack.Encode(g, nn.WithPositions(g, entry.Apply(g, x), tokens), tokens)
	}
}

// The ids of two tokens that go before every sentence. The first gathers its meaning,
// and the second stands for the mention of a value that it does not hold.
const (
	wholeID = 1 + iota
	absentID
)

// pose tells each token its word and its neighbours. A question has its tuple's type
// and value, the state of the whole, and those of the value's first and last mention and of its owner.
func (c *classifier) pose(q query) judge.Case {
	words := []int{nn.Unknown, wholeID, absentID} // with a margin at each end
	for _, token := range q.sentence {
		words = append(words, c.words.ID(strings.ToLower(token)))
	}
	words = append(words, absentID)
	n := len(words) - 2
	posed := judge.Case{Tokens: [][]int{words[:n], words[1 : n+1], words[2:]}}
	for i, t := range slices.Concat(q.yes, q.no) {
		places := []int{0, 1, 1, 0}
		for place, token := range q.sentence {
			if !strings.EqualFold(token, t.Value) {
				continue
			}
			if places[2] = 2 + place; places[1] == 1 {
				places[1] = places[2]
			}
		}
		if slices.Contains(q.owners, t.Entity) && (i < len(q.yes) || !q.old) {
			places[3] = 2 + ownerPlace(q.sentence, t.Entity, places[1]-2)
		}
		question := judge.Question{Places: places, IDs: []int{c.types.ID(t.Type), c.values.ID(t.Value)}, Weight: 1}
		if i < len(q.yes) {
			question.Label = 1
		}
		posed.Questions = append(posed.Questions, question)
	}
	return posed
}

// ownerPlace is that of an entity's last mention up to a value's, or else of its first. It is -1 if there is none.
func ownerPlace(s corpus.Sentence, entity string, value int) int {
	places := append(s.Places(entity), -1)
	before, _ := slices.BinarySearch(places[:len(places)-1], value+1)
	return places[max(before-1, 0)]
}

// mark counts and lists what each query's sentence states.
func (c *classifier) mark(ctx context.Context, queries []query) (verdicts []experiments.Verdict, _ error) {
	for chunk := range slices.Chunk(queries, judge.Chunk) {
		var cases []judge.Case
		for _, q := range chunk {
			cases = append(cases, c.pose(q))
		}
		labels, err := c.reader.Label(ctx, cases)
		if err != nil {
			return nil, err
		}
		for i, q := range chunk {
			verdicts = append(verdicts, c.verdict(q, labels[i]))
		}
	}
	return verdicts, nil
}

func (c *classifier) verdict(q query, labels []int) experiments.Verdict {
	v := experiments.Verdict{Stats: make([]float64, stats)}
	v.Stats[wantedStat], v.Stats[oldStat] = float64(len(q.yes)), float64(len(q.no))
	for i, t := range slices.Concat(q.yes, q.no) {
		switch wanted, stated := i < len(q.yes), labels[i] == 1 && len(q.sentence) > 0; {
		case wanted && stated:
			v.Stats[statedStat]++
			v.Findings = append(v.Findings, experiments.Finding{Kind: experiments.Stated, Tuple: t, Places: c.cues.places(q, t)})
		case wanted:
			v.Findings = append(v.Findings, experiments.Finding{Kind: experiments.Missing, Tuple: t})
		case stated:
			v.Stats[staleStat]++
			v.Findings = append(v.Findings, experiments.Finding{Kind: experiments.Stale, Tuple: t, Places: c.cues.places(q, t)})
		}
	}
	return v
}

func (c *classifier) Signature() string {
	return fmt.Sprintf("transformer:%dx%d|judge:%s", shape.Blocks, shape.Width, c.Hash)
}

func (c *classifier) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	queries := make([]query, len(instances))
	for i, in := range instances {
		old := slices.DeleteFunc(slices.Clone(in.ReferenceRecord), func(t corpus.Tuple) bool { return hasValue(in.Record, t.Value) })
		if queries[i] = (query{outputs[i], in.Record, old, owners(in.Record), true}); judge.Overlong(outputs[i]) {
			queries[i].sentence = nil
		}
	}
	verdicts, err := c.mark(ctx, queries)
	for i, v := range verdicts {
		if judge.Overlong(outputs[i]) {
			v.Stats[staleStat] = v.Stats[oldStat]
		}
	}
	return verdicts, err
}
