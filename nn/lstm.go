package nn

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A schedule reorders a batch by time, longest sequence first, so that the rows of
// a step are adjacent and follow on from the first rows of the step before.
type schedule struct {
	steps    []Span
	sequence []int // the sequence at each place of a step
	order    []int // the batch's row at each scheduled row
	inverse  []int
	previous []int // the row that each row after the first step follows
}

func newSchedule(spans []Span, reverse bool) schedule {
	var s schedule
	rows := 0
	for i, span := range spans {
		s.sequence, rows = append(s.sequence, i), rows+span.Len
	}
	slices.SortStableFunc(s.sequence, func(a, b int) int { return cmp.Compare(spans[b].Len, spans[a].Len) })
	s.order, s.inverse, s.previous = make([]int, 0, rows), make([]int, rows), make([]int, 0, rows)
	for t := range kernel.Longest(spans) {
		start := len(s.order)
		for place, i := range s.sequence {
			if t >= spans[i].Len {
				break
			}
			row := spans[i].Start + t
			if reverse {
				row = spans[i].Start + spans[i].Len - 1 - t
			}
			s.inverse[row] = len(s.order)
			s.order = append(s.order, row)
			if t > 0 {
				s.previous = append(s.previous, s.steps[t-1].Start+place)
			}
		}
		s.steps = append(s.steps, Span{Start: start, Len: len(s.order) - start})
	}
	return s
}

// before returns the rows of m that step t follows.
func (s *schedule) before(m Mat, t int) Mat { return m.Slice(s.steps[t-1].Start, s.steps[t].Len) }

// lstm is the weights of one recurrence. Its state is the hidden vector h, after
// any columns that a decoder feeds back.
type lstm struct {
	width            int
	input, recurrent *Dense
}

func (ps *Params) lstm(name string, in, width, state int) lstm {
	l := lstm{width, ps.Dense(name+".input", in, 4*width), ps.Linear(name+".recurrent", state, 4*width)}
	for j := range width {
		l.input.bias.Value.Data[width+j]++ // start by remembering
	}
	return l
}

func (l lstm) stateWidth() int      { return l.recurrent.weight.Value.Rows }
func (l lstm) hidden(state Mat) Mat { return state.Columns(state.Cols-l.width, l.width) }

// step advances from the last state and cell, which at the start are the zero Mat.
// gates holds the input's share.
func (l lstm) step(c *Context, state, cell, gates, lastState, lastCell Mat) {
	if lastState.Data == nil {
		lastCell = c.Temp.Zeros(1, l.width).Repeat(cell.Rows)
	} else {
		l.recurrent.add(c, gates, lastState)
	}
	c.Cell(l.hidden(state), cell, gates, lastCell)
}

// A recurrence is an lstm run over one batch. Its matrices are in scheduled order.
type recurrence struct {
	lstm
	schedule
	x, gates, cells, states Mat
}

func (l lstm) over(c *Context, x Mat, spans []Span, reverse bool) recurrence {
	r := recurrence{lstm: l, schedule: newSchedule(spans, reverse)}
	r.x = gathered(c, c.Keep, x, r.order)
	r.gates = l.input.kept(c, r.x)
	r.cells, r.states = c.Keep.New(x.Rows, l.width), c.Keep.New(x.Rows, l.stateWidth())
	return r
}

func (r *recurrence) forward(c *Context, t int) {
	var lastState, lastCell Mat
	if t > 0 {
		lastState, lastCell = r.before(r.states, t), r.before(r.cells, t)
	}
	r.step(c, r.states.Of(r.steps[t]), r.cells.Of(r.steps[t]), r.gates.Of(r.steps[t]), lastState, lastCell)
}

// backward takes step t back, adding to the rows of dStates before it. dCell has a
// row for each sequence, and starts as zeros.
func (r *recurrence) backward(c *Context, t int, dStates, dCell Mat) {
	rows := r.steps[t]
	gates := r.gates.Of(rows)
	var lastCell Mat
	if t > 0 {
		lastCell = r.before(r.cells, t)
	} else {
		lastCell = c.Temp.Zeros(1, r.width).Repeat(rows.Len)
	}
	c.CellGrad(gates, dCell.Slice(0, rows.Len), r.hidden(dStates.Of(rows)), r.cells.Of(rows), lastCell)
	if t > 0 {
		r.recurrent.addGrad(c, r.before(dStates, t), gates)
	}
}

// finish learns from all the steps at once, and adds to dx in the batch's order.
func (r *recurrence) finish(c *Context, dx Mat) {
	r.recurrent.learn(c, gathered(c, &c.Temp, r.states, r.previous), r.gates.Slice(r.steps[0].Len, len(r.previous)))
	c.ScatterAdd(dx, r.input.backward(c, r.x, r.x, r.gates), r.order)
}

// A BiLSTM reads each sequence in both directions.
type BiLSTM [2]lstm

// BiLSTM adds a layer whose output is twice width wide.
func (ps *Params) BiLSTM(name string, in, width int) BiLSTM {
	return BiLSTM{ps.lstm(name+".forward", in, width, width), ps.lstm(name+".backward", in, width, width)}
}

// Apply encodes x, whose rows are those of tokens.
func (b BiLSTM) Apply(g *Graph, x *Node, tokens *Tokens) *Node {
	return g.Apply(&biLSTMOp{layer: b, tokens: tokens}, x)
}

type biLSTMOp struct {
	layer  BiLSTM
	tokens *Tokens
	runs   [2]recurrence
}

func (o *biLSTMOp) Forward(c *Context, in []Mat) Mat {
	out := c.Keep.New(in[0].Rows, 2*o.layer[0].width)
	for i, l := range o.layer {
		r := &o.runs[i]
		*r = l.over(c, in[0], o.tokens.Spans, i == 1)
		for t := range r.steps {
			r.forward(c, t)
		}
		c.Gather(out.Columns(i*l.width, l.width), r.states, r.inverse)
	}
	return out
}

func (o *biLSTMOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	dx := c.Keep.Zeros(in[0].Rows, in[0].Cols)
	for i := range o.runs {
		r := &o.runs[i]
		c.Temp.Reset()
		dStates := gathered(c, &c.Temp, dOut.Columns(i*r.width, r.width), r.order)
		dCell := c.Temp.Zeros(len(r.sequence), r.width)
		for t := range slices.Backward(r.steps) {
			r.backward(c, t, dStates, dCell)
		}
		r.finish(c, dx)
	}
	return []Mat{dx}
}
