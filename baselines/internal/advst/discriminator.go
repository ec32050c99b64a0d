package advst

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/nn"
)

// The discriminator's classes.
const (
	fake = iota
	genuine
)

// A discriminator is an LSTM that reads the decoder's states while it attends to a
// record, and says at the end whether they reconstruct a human sentence about it.
type discriminator struct {
	model   *manipulation.Model
	params  *nn.Params
	tuples  manipulation.TupleEmbedding
	entry   *nn.Dense
	reader  *nn.LuongDecoder
	verdict *nn.Dense
}

func newDiscriminator(m *manipulation.Model, stateWidth int, seed uint64) *discriminator {
	ps, width := nn.NewParams(seed), stateWidth/2
	return &discriminator{
		model: m, params: ps,
		tuples:  m.NewTupleEmbedding(ps, stateWidth),
		entry:   ps.Dense("entry", stateWidth, width),
		reader:  ps.LuongDecoder("reader", width, stateWidth),
		verdict: ps.Dense("verdict", width, 2),
	}
}

// A judgement is a batch of cases for the discriminator.
type judgement struct {
	model   *manipulation.Model
	rows    nn.Tokens // of each case, among the decoder's states
	ends    nn.Tokens // the last of each case's rows
	records manipulation.Records
	labels  nn.Labels
}

// newJudgement adds to g the loss of judging some of the rows of states.
func (d *discriminator) newJudgement(g *nn.Graph, states *nn.Node) *judgement {
	t := &judgement{model: d.model}
	memory := d.reader.Memory.Apply(g, d.tuples.Apply(g, &t.records))
	read := d.reader.Apply(g, d.entry.Apply(g, nn.Select(g, states, &t.rows)), memory, &t.rows, &t.records.Values)
	g.Minimize(d.verdict.Loss(g, nn.Select(g, read, &t.ends), &t.labels))
	return t
}

func (t *judgement) reset() {
	t.rows.Reset()
	t.ends.Reset()
	t.records.Reset()
	t.labels.Reset()
}

func (t *judgement) add(states nn.Span, record corpus.Record, class int, weight float32) {
	t.rows.Add(states.Rows()...)
	t.ends.Add(len(t.rows.IDs) - 1)
	t.records.Add(t.model, record)
	t.labels.Add(class, weight)
}
