package advst

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models"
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
	model   *models.Model
	params  *nn.Params
	tuples  models.TupleEmbedding
	entry   *nn.Dense
	reader  *nn.LuongDecoder
	verdict *nn.Dense
}

func newDiscriminator(m *models.Model, stateWidth int, seed uint64) *discriminator {
	ps, width := nn.NewParams(seed), stateWidth/2
	return &discriminator{
		model: m, params: ps,
		tuples:  m.NewTupleEmbedding(ps, stateWidth),
		entry:   ps.Dense("entry", stateWidth, width),
		reader:  ps.LuongDecoder("reader", width, stateWidth),
		verdict: ps.Dense("verdict", width, 2),
	}
}

// A trial is a batch of cases for the discriminator.
type trial struct {
	model   *models.Model
	rows    nn.Tokens // of each case, among the decoder's states
	ends    nn.Tokens // the last of each case's rows
	records models.Records
	labels  nn.Labels
}

// newTrial adds to g the loss of judging some of the rows of states.
func (d *discriminator) newTrial(g *nn.Graph, states *nn.Node) *trial {
	t := &trial{model: d.model}
	memory := d.reader.Memory.Apply(g, d.tuples.Apply(g, &t.records))
	read := d.reader.Apply(g, d.entry.Apply(g, nn.Select(g, states, &t.rows)), memory, &t.rows, &t.records.Values)
	g.Minimize(d.verdict.Loss(g, nn.Select(g, read, &t.ends), &t.labels))
	return t
}

func (t *trial) reset() {
	t.rows.Reset()
	t.ends.Reset()
	t.records.Reset()
	t.labels.Reset()
}

func (t *trial) add(states nn.Span, record corpus.Record, class int, weight float32) {
	t.rows.Add(states.Rows()...)
	t.ends.Add(len(t.rows.IDs) - 1)
	t.records.Add(t.model, record)
	t.labels.Add(class, weight)
}
