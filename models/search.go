package models

import (
	"context"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// searchRows is how many hypotheses advance together.
const searchRows = 160

// A Searcher writes sentences by beam search.
type Searcher struct {
	Decoding
	model            *Model
	batch            *Batch
	encoder, decoder *nn.Graph
	logits, gated    *nn.Node
	endless          bool // forbids the end mark, so that a benchmark's work is fixed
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
	for chunk := range slices.Chunk(order, max(1, searchRows/s.Beam)) {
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
	// One choice more than the width, since one of them may be to end.
	best, totals := make([][]kernel.Choice, n*s.Beam), make([]float32, n*s.Beam)
	for row := range best {
		best[row] = make([]kernel.Choice, s.Beam+1)
	}
	inputs.Search.Start(s.Beam, s.MaxLength)
	var candidates []hypothesis
	for step := 1; ; step++ {
		banned := s.feed(beams)
		if err := s.decoder.Run(); err != nil {
			return nil, err
		}
		s.model.Engine.Likeliest(best, totals, s.logits.Value(), banned)
		var parents []int
		for i, span := range inputs.Spans {
			if span.Len == 0 {
				continue
			}
			candidates = candidates[:0]
			for k := range beams[i].live {
				row := span.Start + k
				candidates = s.extend(candidates, &beams[i].live[k], row, i, best[row], totals[row])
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

// feed gives the decoder the last word of each live hypothesis, and returns the
// words that each cannot generate.
func (s *Searcher) feed(beams []beam) (banned [][]int) {
	s.batch.Inputs.Reset()
	words := make([]int, s.Beam)
	for i, b := range beams {
		for k, h := range b.live {
			if words[k] = h.word; h.word >= s.model.generator.Outputs() {
				words[k] = nn.Unknown
			}
			banned = append(banned, s.batch.banned[i])
		}
		s.batch.Inputs.Add(words[:len(b.live)]...)
	}
	return banned
}

// extend appends the ways to go on from h under Eq. 1: the generator's best
// choices, and every value of the record.
func (s *Searcher) extend(candidates []hypothesis, h *hypothesis, row, example int, choices []kernel.Choice, total float32) []hypothesis {
	var gated nn.Mat
	var values []int
	if s.gated != nil {
		gated, values = s.gated.Value(), s.batch.copyable.Sequence(example)
	}
	add := func(word int, generated float32) {
		generate, copied := s.batch.split(gated, row, example, word)
		if p := generate*generated + copied; p > 0 {
			candidates = append(candidates, hypothesis{h, row, word, h.length + 1, h.logP + math.Log(float64(p))})
		}
	}
	for _, choice := range choices {
		if !slices.Contains(values, choice.Class) {
			add(choice.Class, choice.P)
		}
	}
	odds := s.logits.Value().Row(row)
	for j, value := range values {
		switch {
		case slices.Contains(values[:j], value):
		case value < len(odds):
			add(value, odds[value]/total)
		default:
			add(value, 0)
		}
	}
	return candidates
}
