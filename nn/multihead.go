package nn

import (
	"math"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// multiHead is what the Transformer's two kinds of attention share.
type multiHead struct {
	heads  int
	tokens *Tokens
	attention
	weights Mat
}

func (m *multiHead) remember(c *Context, memory Mat, spans []Span) {
	keys, values := halves(memory)
	m.attention = newAttention(c, m.tokens.lasting(c), keys, values, spans, m.heads, m.gainFor(keys))
}

func (m *multiHead) gainFor(keys Mat) float32 {
	return float32(1 / math.Sqrt(float64(keys.Cols/m.heads)))
}

func (m *multiHead) answer(c *Context, q, mask Mat) Mat {
	out := c.Keep.New(q.Rows, q.Cols)
	m.weights = m.newWeights(c.Keep, q.Rows)
	m.attend(c, out, m.weights, q, mask, m.tokens.Spans)
	return out
}

func (m *multiHead) answerGrad(c *Context, dq, dMemory, q, dOut Mat) {
	m.startBackward(c)
	dScores := m.newWeights(&c.Temp, q.Rows)
	m.attendGrad(c, dq, dScores, dOut, m.weights, m.tokens.Spans)
	m.memoryGrad(c, dMemory, dScores, m.weights, q, dOut, m.tokens.Spans)
}

type crossAttention struct {
	multiHead
	memory *Tokens
}

func (a *crossAttention) forward(c *Context, q Mat, memory []Mat) Mat {
	if a.tokens.starting() {
		a.remember(c, memory[0], a.memory.Spans)
	}
	return a.answer(c, q, Mat{})
}

func (a *crossAttention) backward(c *Context, q, dy Mat) (Mat, []Mat) {
	dq, dMemory := c.Temp.New(q.Rows, q.Cols), c.Keep.New(a.keys.Rows, 2*q.Cols)
	a.answerGrad(c, dq, dMemory, q, dy)
	return dq, []Mat{dMemory}
}

// selfAttention takes rows that each hold a query, a key and a value.
type selfAttention struct {
	multiHead
	causal bool
}

func splitQuery(x Mat) (q, memory Mat) {
	return x.Columns(0, x.Cols/3), x.Columns(x.Cols/3, 2*x.Cols/3)
}

func (a *selfAttention) forward(c *Context, x Mat, _ []Mat) Mat {
	q, memory := splitQuery(x)
	if s := a.tokens.Search; s != nil {
		s.prepare(c, a.tokens)
		a.cache(c, memory, s)
		return a.answer(c, q, s.mask)
	}
	a.remember(c, memory, a.tokens.Spans)
	if !a.causal {
		return a.answer(c, q, Mat{})
	}
	n := a.layout.Width
	future := kernel.NewMat(n, n)
	for i := range n {
		for j := i + 1; j < n; j++ {
			future.Row(i)[j] = kernel.Impossible
		}
	}
	return a.answer(c, q, gathered(c, &c.Temp, c.Put(&c.Temp, future), a.tokens.positions()))
}

// cache adds one step's keys and values to those of the steps before.
func (a *selfAttention) cache(c *Context, memory Mat, s *Search) {
	keys, values := halves(memory)
	if s.step == 0 {
		a.attention = attention{layout: kernel.Layout{Heads: a.heads, Width: s.ancestry.Cols, Memory: s.cached}, gain: a.gainFor(keys)}
		a.keysT, a.values = c.NewCache(s.arena, keys.Cols, a.layout), s.arena.New(len(s.cached)*a.layout.Width, values.Cols)
	}
	c.Remember(a.keysT, a.values, keys, values, s.slots, a.asking(a.tokens.Spans))
}

func (a *selfAttention) backward(c *Context, x, dy Mat) (Mat, []Mat) {
	dx := c.Temp.New(x.Rows, x.Cols)
	q, _ := splitQuery(x)
	dq, dMemory := splitQuery(dx)
	a.answerGrad(c, dq, dMemory, q, dy)
	return dx, nil
}
