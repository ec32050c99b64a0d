package nn

import "slices"

// A LuongDecoder is an LSTM with the attention and input feeding of Luong et al.
// (2015). From the hidden vector h and a memory m it makes
//
//	fed = tanh(h·Wh + Σᵢ aᵢ mᵢ·Wv),  a = softmax(h · m·Wk)
//
// which is both its output and part of its next input. Applying Wv before the sum
// changes nothing, and takes it out of the loop over time.
type LuongDecoder struct {
	lstm
	// Memory maps encoder states to the keys and values that Apply needs.
	Memory *Dense
	output *Dense // Wh
}

// LuongDecoder adds a decoder whose inputs and outputs are width wide.
func (ps *Params) LuongDecoder(name string, width, memoryWidth int) *LuongDecoder {
	return &LuongDecoder{
		lstm:   ps.lstm(name, width, width, 2*width),
		Memory: ps.Linear(name+".memory", memoryWidth, 2*width),
		output: ps.Linear(name+".output", width, width),
	}
}

// Apply decodes x, whose rows are those of tokens. The rows of keysAndValues are
// those of memory.
func (d *LuongDecoder) Apply(g *Graph, x, keysAndValues *Node, tokens, memory *Tokens) *Node {
	return g.Apply(&luongOp{decoder: d, tokens: tokens, memory: memory}, x, keysAndValues)
}

type luongOp struct {
	decoder        *LuongDecoder
	tokens, memory *Tokens
	attention      attention
	run            recurrence
	weights        Mat
	state, cell    Mat // the latest of a search
}

// feed completes a state whose hidden half is set.
func (o *luongOp) feed(c *Context, state, weights Mat, queries []Span) {
	fed, h := halves(state)
	o.attention.attend(c, fed, weights, h, Mat{}, queries)
	o.decoder.output.add(c, fed, h)
	c.Tanh(fed, fed)
}

// queries returns the row that each sequence has in step t.
func (o *luongOp) queries(spans []Span, t int) []Span {
	clear(spans)
	for place, i := range o.run.sequence[:o.run.steps[t].Len] {
		spans[i] = Span{Start: place, Len: 1}
	}
	return spans
}

func (o *luongOp) Forward(c *Context, in []Mat) Mat {
	if o.tokens.starting() {
		keys, values := halves(in[1])
		o.attention = newAttention(c, o.tokens.lasting(c), keys, values, o.memory.Spans, 1, 1)
	}
	o.weights = o.attention.newWeights(c.Keep, in[0].Rows)
	if o.tokens.Search != nil {
		return o.searchStep(c, in[0], o.tokens.Search)
	}
	o.run = o.decoder.over(c, in[0], o.tokens.Spans, false)
	spans := make([]Span, len(o.tokens.Spans))
	for t, rows := range o.run.steps {
		o.run.forward(c, t)
		o.feed(c, o.run.states.Of(rows), o.weights.Of(rows), o.queries(spans, t))
	}
	fed, _ := halves(o.run.states)
	return gathered(c, c.Keep, fed, o.run.inverse)
}

func (o *luongOp) searchStep(c *Context, x Mat, s *Search) Mat {
	d := o.decoder
	var lastState, lastCell Mat
	if s.step == 0 {
		o.state, o.cell = s.arena.New(x.Rows, 2*d.width), s.arena.New(x.Rows, d.width)
	} else {
		lastState, lastCell = gathered(c, &c.Temp, o.state, s.parents), gathered(c, &c.Temp, o.cell, s.parents)
	}
	state := o.state.Slice(0, x.Rows)
	d.step(c, state, o.cell.Slice(0, x.Rows), d.input.kept(c, x), lastState, lastCell)
	o.feed(c, state, o.weights, o.tokens.Spans)
	out := c.Keep.New(x.Rows, d.width)
	c.Copy(out, state.Columns(0, d.width))
	return out
}

func (o *luongOp) Backward(c *Context, in []Mat, _, dOut Mat) []Mat {
	r, a, width := &o.run, &o.attention, o.decoder.width
	a.startBackward(c)
	dStates, dCell := c.Temp.Zeros(dOut.Rows, 2*width), c.Temp.Zeros(len(r.sequence), width)
	dScores, dQueries := a.newWeights(&c.Temp, dOut.Rows), c.Temp.New(len(r.sequence), width)
	fed, h := halves(r.states)
	dFed, dH := halves(dStates)
	c.Gather(dFed, dOut, r.order)

	spans := make([]Span, len(r.sequence))
	for t, rows := range slices.Backward(r.steps) {
		dSum, dh, dq := dFed.Of(rows), dH.Of(rows), dQueries.Slice(0, rows.Len)
		c.TanhGrad(dSum, dSum, fed.Of(rows))
		a.attendGrad(c, dq, dScores.Of(rows), dSum, o.weights.Of(rows), o.queries(spans, t))
		o.decoder.output.addGrad(c, dq, dSum)
		c.Add(dh, dh, dq)
		r.backward(c, t, dStates, dCell)
	}

	o.decoder.output.learn(c, h, dFed)
	bySequence := func(m Mat) Mat { return gathered(c, &c.Temp, m, r.inverse) }
	dx, dMemory := c.Keep.Zeros(dOut.Rows, width), c.Keep.New(in[1].Rows, in[1].Cols)
	a.memoryGrad(c, dMemory, bySequence(dScores), bySequence(o.weights), bySequence(h), bySequence(dFed), o.tokens.Spans)
	r.finish(c, dx)
	return []Mat{dx, dMemory}
}
