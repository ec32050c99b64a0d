// Package decode writes sentences a token at a time: the stepping that all searches
// share, beams, and the copying of unknown words.
package decode

import (
	"slices"

	"github.com/ctrltext/ctrltext/nn"
)

// A Search steps a decoder through several sentences at once. Each has up to Width
// hypotheses, which are the decoder's rows. T is what the decoder reads of a token.
type Search[T any] struct {
	// State is that of the decoder's input tokens.
	State *nn.Search
	// MaxSteps is needed only by self-attention, for the size of its cache.
	Width, MaxSteps int
	// Predict runs the decoder on the latest token of each hypothesis of each sentence.
	Predict func(step int, latest [][]T) error
	// Extend calls keep for each hypothesis that an unfinished sentence goes on with,
	// giving the row that it extends. A sentence that keeps none is finished.
	Extend func(step, sentence int, rows nn.Span, keep func(parent int, token T))
}

// Run steps from a start token until all sentences are finished.
func (s Search[T]) Run(sentences int, start T) error {
	latest := make([][]T, sentences)
	for i := range latest {
		latest[i] = slices.Repeat([]T{start}, s.Width)
	}
	s.State.Start(s.Width, s.MaxSteps)
	for step, live := 0, sentences; live > 0; step++ {
		if err := s.Predict(step, latest); err != nil {
			return err
		}
		var rows nn.Span
		parents := make([]int, 0, live)
		for i := range latest {
			if rows = (nn.Span{Start: rows.Start + rows.Len, Len: len(latest[i])}); rows.Len > 0 {
				latest[i] = latest[i][:0]
				s.Extend(step, i, rows, func(parent int, token T) { parents, latest[i] = append(parents, parent), append(latest[i], token) })
			}
		}
		s.State.Advance(parents)
		live = len(parents)
	}
	return nil
}

// Greedy writes n sentences, and returns them without their ends. At each step it puts
// the last word of each live sentence in inputs, and asks for their next.
func (v Vocabulary) Greedy(inputs *nn.Tokens, n int, next func(step int, live []int) ([]int, error)) ([][]int, error) {
	var words []int
	written := make([][]int, n)
	return written, Search[int]{
		State: inputs.Search, Width: 1,
		Predict: func(step int, latest [][]int) (err error) {
			v.Feed(inputs, latest)
			words, err = next(step, slices.DeleteFunc(nn.Span{Len: n}.Rows(), func(i int) bool { return len(latest[i]) == 0 }))
			return err
		},
		Extend: func(_, i int, rows nn.Span, keep func(int, int)) {
			if word := words[rows.Start]; word != End {
				written[i] = append(written[i], word)
				keep(rows.Start, word)
			}
		},
	}.Run(n, Start)
}
