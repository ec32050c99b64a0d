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
		return &c.Keep
	}
	return &t.Search.arena
}

func longest(spans []Span) (n int) {
	for _, span := range spans {
		n = max(n, span.Len)
	}
	return n
}

// A Search tells decoder layers how their hypotheses go on from step to step.
// They read their memory at the first step only, so it must come from another graph.
type Search struct {
	width, maxSteps int
	step            int
	parents         []int
	arena           kernel.Arena

	// All hypotheses of a sequence share one cache of keys and values, so that none
	// is ever copied. ancestry masks, for each hypothesis, the entries of the others.
	ancestry, spare Mat
}

// Start begins a search with width hypotheses for each sequence.
func (s *Search) Start(sequences, width, maxSteps int) {
	s.width, s.maxSteps, s.step = width, maxSteps, 0
	s.arena.Reset()
	s.ancestry = s.arena.New(sequences*width, kernel.WidthFor(width*maxSteps))
	s.spare = s.arena.New(s.ancestry.Rows, s.ancestry.Cols)
	for row := range s.ancestry.Rows {
		s.markOwn(row)
	}
}

// Advance moves to the next step, where hypothesis i extends parents[i] of this one.
func (s *Search) Advance(parents []int) {
	s.step++
	s.parents = parents
	s.ancestry, s.spare = s.spare, s.ancestry
	for row, parent := range parents {
		copy(s.ancestry.Row(row), s.spare.Row(parent)[:s.step*s.width])
		s.markOwn(row)
	}
}

func (s *Search) markOwn(row int) {
	latest := s.ancestry.Row(row)[s.step*s.width:][:s.width]
	for i := range latest {
		latest[i] = kernel.Impossible
	}
	latest[row%s.width] = 0
}
