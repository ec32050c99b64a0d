package models

import (
	"context"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// searchRows is how many hypotheses advance together on a CPU.
const searchRows = 160

// A Searcher writes sentences by beam search.
type Searcher struct {
	Decoding
	model            *Model
	batch            *Batch
	encoder, decoder *nn.Graph
	logits, gated    *nn.Node
	shares           nn.Mat // gated's latest value, on the host
	endless          bool   // forbids the end mark, so that a benchmark's work is fixed
}

// NewSearcher returns a searcher that always uses the model's latest weights.
func (m *Model) NewSearcher(d Decoding) *Searcher {
	s := &Searcher{Decoding: d, model: m, batch: &Batch{model: m}, encoder: nn.NewGraph(m.Engine), decoder: nn.NewGraph(m.Engine)}
	s.batch.Inputs.Search = nn.NewSearch(m.Engine)
	var states *nn.Node
	states, s.gated = m.decode(s.decoder, s.batch, m.encode(s.encoder, s.batch))
	s.logits = m.generator.Apply(s.decoder, states)
	return s
}

// Generate implements experiments.Generator.
func (s *Searcher) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	// References of one length give outputs that end together.
	order := nn.Span{Len: len(inputs)}.Rows()
	slices.SortStableFunc(order, func(a, b int) int { return len(inputs[a].Reference) - len(inputs[b].Reference) })
	outputs := make([]corpus.Sentence, len(inputs))
	for chunk := range slices.Chunk(order, max(1, searchRows*s.model.Engine.Breadth()/s.Beam)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var references []corpus.Sentence
		var examples []Example
		for i, at := range chunk {
			if len(inputs[at].Record) == 0 {
				return nil, errEmptyRecord
			}
			references, examples = append(references, inputs[at].Reference), append(examples, Example{Record: inputs[at].Record, Reference: i})
		}
		s.model.Engine.SetThreads(s.model.threads())
		s.batch.setSources(references, examples, nil)
		beams, err := s.search(len(chunk))
		if err != nil {
			return nil, err
		}
		for i, at := range chunk {
			for _, id := range beams[i].best.words() {
				outputs[at] = append(outputs[at], s.model.vocabulary.word(id, inputs[at].Record))
			}
		}
	}
	return outputs, nil
}

func (s *Searcher) search(n int) ([]beam, error) {
	if err := s.encoder.Run(); err != nil {
		return nil, err
	}
	inputs, beams := &s.batch.Inputs, make([]beam, n)
	for i := range beams {
		beams[i] = newBeam(s.Beam)
		if s.endless {
			s.batch.banned[i] = append(s.batch.banned[i], endID)
		}
	}
	choices := make([][]kernel.Choice, n*s.Beam)
	inputs.Search.Start(s.Beam, s.MaxLength)
	var candidates []hypothesis
	for step := 1; ; step++ {
		banned := s.feed(beams, choices)
		if err := s.decoder.Run(); err != nil {
			return nil, err
		}
		s.model.Engine.Likeliest(choices[:len(banned)], s.offered(), s.logits.Value(), banned)
		if s.gated != nil {
			s.shares = s.model.Engine.Fetch(s.gated.Value())
		}
		var parents []int
		for i, span := range inputs.Spans {
			if span.Len == 0 {
				continue
			}
			candidates = candidates[:0]
			for k := range beams[i].live {
				row := span.Start + k
				candidates = s.extend(candidates, &beams[i].live[k], row, i, choices[row])
			}
			beams[i].advance(candidates, step == s.MaxLength)
			for _, h := range beams[i].live {
				parents = append(parents, h.parentRow)
			}
		}
		if len(parents) == 0 {
			return beams, nil
		}
		inputs.Search.Advance(parents)
	}
}

// offered is how many words the generator offers: one more than the width, since one
// of them may be to end.
func (s *Searcher) offered() int { return s.Beam + 1 }

// values returns the words that an example can copy.
func (s *Searcher) values(example int) []int {
	if s.gated == nil {
		return nil
	}
	return s.batch.copyable.Sequence(example)
}

// feed gives the decoder the last word of each live hypothesis, and returns the words
// that each cannot generate. Its choices become room for the offers, then the values.
func (s *Searcher) feed(beams []beam, choices [][]kernel.Choice) (banned [][]int) {
	s.batch.Inputs.Reset()
	words := make([]int, s.Beam)
	for i, b := range beams {
		for k, h := range b.live {
			if words[k] = h.word; h.word >= s.model.generator.Outputs() {
				words[k] = nn.Unknown
			}
			row := &choices[len(banned)]
			*row = append((*row)[:0], make([]kernel.Choice, s.offered())...)
			for _, value := range s.values(i) {
				*row = append(*row, kernel.Choice{Class: value})
			}
			banned = append(banned, s.batch.banned[i])
		}
		s.batch.Inputs.Add(words[:len(b.live)]...)
	}
	return banned
}

// extend appends the ways to go on from h under Eq. 1: the generator's best
// choices, and every value of the record.
func (s *Searcher) extend(candidates []hypothesis, h *hypothesis, row, example int, choices []kernel.Choice) []hypothesis {
	values, gated := s.values(example), []float32{1}
	if s.gated != nil {
		gated = s.shares.Row(row)
	}
	for i, choice := range choices {
		// A value counts once, at its first place among the values.
		if slices.Index(values, choice.Class) != max(i-s.offered(), -1) {
			continue
		}
		var copied float32
		for j, value := range values {
			if value == choice.Class {
				copied += gated[1+j]
			}
		}
		if p := gated[0]*choice.P + copied; p > 0 {
			candidates = append(candidates, hypothesis{h, row, choice.Class, h.length + 1, h.logP + math.Log(float64(p))})
		}
	}
	return candidates
}
