package editor

import (
	"context"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

const (
	searchRows  = 160 // drafts that advance together
	suggestions = 8   // the writer's likeliest tokens, which a draft may insert
)

// A filler is a word that may be inserted: it states no fact and is no proper noun.
type filler struct {
	spelling
	// risk multiplies its surprise. A word that is neither common nor a cue tends to
	// invent something, as "off the bench" does.
	risk float64
}

// fillers returns, by id in the writer's vocabulary, a filler or nil.
func (m *model) fillers() []*filler {
	const commonRarity, riskPerNat = 4.5, 0.5
	v := m.writer.vocabulary
	fillers := make([]*filler, v.Len())
	for id := range fillers {
		word := v.Token(id)
		if word == "" || strings.Contains(word, " ") || m.lexicon.statesFact(word) || m.isProper(word) {
			continue
		}
		fillers[id] = &filler{spelling: m.spell(word)}
		if fillers[id].cue == "" {
			fillers[id].risk = riskPerNat * max(0, m.lexicon.rarity(word)-commonRarity)
		}
	}
	return fillers
}

// A suggestion is a filler that the writer expects.
type suggestion struct {
	*filler
	surprise float64
}

// A searcher edits references, several at a time.
type searcher struct {
	*model
	settings *settings
	reader   *reader
	fillers  []*filler
	progress func(done float64)

	batch            *batch
	encoder, decoder *nn.Graph
	logits           *nn.Node
}

func newSearcher(m *model, settings *settings, progress func(done float64)) *searcher {
	w := m.writer
	s := &searcher{model: m, settings: settings, progress: progress, reader: newReader(m), fillers: m.fillers(), batch: &batch{writer: w}, encoder: nn.NewGraph(w.engine), decoder: nn.NewGraph(w.engine)}
	s.batch.words.Search = nn.NewSearch(w.engine)
	s.logits = w.output.Apply(s.decoder, s.batch.states(s.decoder, s.batch.memory(s.encoder)))
	return s
}

// Generate implements experiments.Generator.
func (s *searcher) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	inputs = slices.Clone(inputs)
	for i, in := range inputs {
		inputs[i].Record = in.Record.Literal()
	}
	var outputs []corpus.Sentence
	for chunk := range slices.Chunk(inputs, max(1, searchRows/s.settings.Hypotheses)) {
		beams, err := s.search(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for _, b := range beams {
			outputs = append(outputs, b.best.from.sentence())
		}
		s.progress(float64(len(outputs)) / float64(len(inputs)))
	}
	return outputs, nil
}

func (s *searcher) search(ctx context.Context, inputs []corpus.Input) (beams []*beam, err error) {
	parts, err := s.reader.read(inputs)
	if err != nil {
		return nil, err
	}
	for i, in := range inputs {
		beams = append(beams, newBeam(s.settings, request{s.facts(in.Record), parts[i]}))
	}
	var likeliest, answers [][]kernel.Choice
	return beams, decode.Search[token]{
		State: s.batch.words.Search, Width: s.settings.Hypotheses,
		Predict: func(step int, latest [][]token) (err error) {
			var asked [][]int
			s.batch.reset()
			for i, tokens := range latest {
				s.batch.add(tokens)
				asked = append(asked, slices.Repeat([][]int{beams[i].asked}, len(tokens))...)
			}
			if err = ctx.Err(); err == nil && step == 0 {
				err = s.writer.run(s.encoder)
			}
			if err == nil {
				likeliest, answers, err = s.writer.predict(s.decoder, s.logits, min(suggestions, len(s.fillers)), asked)
			}
			return err
		},
		Extend: func(_, i int, rows nn.Span, keep func(int, token)) {
			s.extend(beams[i], rows, likeliest, answers)
			for _, d := range beams[i].live {
				keep(d.from.row, d.token)
			}
		},
	}.Run(len(inputs), token{id: boundary})
}

// extend adds a word to every live draft of a beam.
func (s *searcher) extend(b *beam, rows nn.Span, likeliest, answers [][]kernel.Choice) {
	var surprises []float64
	var fresh []suggestion
	for k, d := range b.live {
		d.row, surprises, fresh = rows.Start+k, surprises[:0], fresh[:0]
		for _, c := range answers[d.row] {
			surprises = append(surprises, s.writer.surprise(c))
		}
		for _, c := range likeliest[d.row] {
			if word := s.fillers[c.Class]; word != nil {
				fresh = append(fresh, suggestion{word, s.writer.surprise(c)})
			}
		}
		b.extend(d, surprises, fresh)
	}
	b.advance()
}
