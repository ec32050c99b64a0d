package nn

import "github.com/ctrltext/ctrltext/nn/kernel"

// Tokens is a batch of sequences of ids, laid end to end.
type Tokens struct {
	IDs   []int
	Spans []Span // one for each sequence
	// Search is set when the tokens are one step of a search. A sequence's span
	// then holds the latest token of each of its hypotheses, or none once it is done.
	Search *Search
}

// Reset empties the batch.
func (t *Tokens) Reset() { t.IDs, t.Spans = t.IDs[:0], t.Spans[:0] }

// Add appends one sequence. Only a search may have empty ones.
func (t *Tokens) Add(ids ...int) {
	t.Spans = append(t.Spans, Span{Start: len(t.IDs), Len: len(ids)})
	t.IDs = append(t.IDs, ids...)
}

// Sequence returns the ids of sequence i.
func (t *Tokens) Sequence(i int) []int { return t.IDs[t.Spans[i].Start:][:t.Spans[i].Len] }

// positions returns the place of each token in its sentence.
func (t *Tokens) positions() []int {
	places := make([]int, len(t.IDs))
	for _, span := range t.Spans {
		for i := range span.Len {
			places[span.Start+i] = i
			if t.Search != nil {
				places[span.Start+i] = t.Search.step
			}
		}
	}
	return places
}

// starting reports whether a decoder must read its memory anew.
func (t *Tokens) starting() bool { return t.Search == nil || t.Search.step == 0 }

// lasting returns an arena for what a decoder needs at every step.
func (t *Tokens) lasting(c *Context) *kernel.Arena {
	if t.Search == nil {
		return c.Keep
	}
	return t.Search.arena
}
