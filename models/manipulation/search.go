package manipulation

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/decode"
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
	// These have a row for each hypothesis, on the host.
	shares  nn.Mat
	choices [][]kernel.Choice
	banned  [][]int
	// firsts has, for each value of each example, the place of the first that is the same word.
	firsts  [][]int
	copied  []float32 // the chance of each, for one hypothesis
	endless bool      // forbids the end mark, so that a benchmark's work is fixed
}

// NewSearcher returns a searcher that always uses the model's latest weights.
func (m *Model) NewSearcher(d Decoding) *Searcher {
	d.SizeFor(experiments.Size{})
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
			references, examples = append(references, inputs[at].Reference), append(examples, Example{Record: inputs[at].Record, Reference: i})
		}
		s.model.Engine.SetThreads(s.model.threads())
		s.batch.setSources(references, examples, nil, s.model.seed)
		beams, err := s.search(len(chunk))
		if err != nil {
			return nil, err
		}
		for i, at := range chunk {
			for _, id := range beams[i].Best.Words() {
				outputs[at] = append(outputs[at], s.model.vocabulary.words.Word(id, s.batch.values[i]))
			}
		}
	}
	return outputs, nil
}

func (s *Searcher) search(n int) ([]decode.Beam, error) {
	if err := s.encoder.Run(); err != nil {
		return nil, err
	}
	beams := make([]decode.Beam, n)
	s.firsts = make([][]int, n)
	for i := range beams {
		beams[i] = decode.NewBeam(s.Beam)
		for _, value := range s.values(i) {
			s.firsts[i] = append(s.firsts[i], slices.Index(s.values(i), value))
		}
		if s.endless {
			s.batch.banned[i] = append(s.batch.banned[i], decode.End)
		}
	}
	s.choices = append(s.choices, make([][]kernel.Choice, max(n*s.Beam-len(s.choices), 0))...)
	return beams, decode.Search[int]{
		State: s.batch.Inputs.Search, Width: s.Beam, MaxSteps: s.MaxLength, Predict: s.predict,
		Extend: func(step, i int, rows nn.Span, keep func(int, int)) {
			for k := range beams[i].Live {
				s.extend(&beams[i], &beams[i].Live[k], rows.Start+k, i)
			}
			beams[i].Advance(step+1 == s.MaxLength)
			for _, h := range beams[i].Live {
				keep(h.ParentRow, h.Word)
			}
		},
	}.Run(n, decode.Start)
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

// predict makes each hypothesis's choices the generator's offers, and then the values.
func (s *Searcher) predict(_ int, latest [][]int) error {
	s.model.vocabulary.words.Feed(&s.batch.Inputs, latest)
	if err := s.decoder.Run(); err != nil {
		return err
	}
	s.banned = s.banned[:0]
	for i, words := range latest {
		for range words {
			row := append(s.choices[len(s.banned)][:0], make([]kernel.Choice, s.offered())...)
			for _, value := range s.values(i) {
				row = append(row, kernel.Choice{Class: value})
			}
			s.choices[len(s.banned)], s.banned = row, append(s.banned, s.batch.banned[i])
		}
	}
	s.model.Engine.Likeliest(s.choices[:len(s.banned)], s.offered(), s.logits.Value(), s.banned)
	if s.gated != nil {
		s.shares = s.model.Engine.Fetch(s.gated.Value())
	}
	return nil
}

// extend offers the ways to go on from h under Eq. 1: the generator's best
// choices, and every value of the record.
func (s *Searcher) extend(beam *decode.Beam, h *decode.Hypothesis, row, example int) {
	values, gated, least := s.values(example), []float32{1}, beam.Least(h)
	if least > 1 {
		return
	}
	if s.gated != nil {
		gated = s.shares.Row(row)
	}
	s.copied = append(s.copied[:0], make([]float32, len(s.choices[row]))...)
	for j, first := range s.firsts[example] {
		s.copied[s.offered()+first] += gated[1+j]
	}
	for i, choice := range s.choices[row] {
		// A value counts once, at its first place among the values.
		if p := gated[0]*choice.P + s.copied[i]; p > least && slices.Index(values, choice.Class) == max(i-s.offered(), -1) &&
			!corpus.IsImplied(s.model.vocabulary.words.Word(choice.Class, s.batch.values[example])) {
			beam.Offer(h.Then(row, choice.Class, p))
		}
	}
}
