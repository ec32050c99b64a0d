package editor

import (
	"cmp"
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// searchDrafts is how many drafts are edited together. Each has a row of logits for each of its gaps.
const searchDrafts = 24

// A searcher edits references, several at a time.
type searcher struct {
	*model
	settings *settings
	labels   corpus.Labels
	progress func(done float64)

	graph   *nn.Graph
	logits  *nn.Node
	choices []kernel.Choice
}

func newSearcher(m *model, settings *settings, env *experiments.Env) *searcher {
	s := &searcher{model: m, settings: settings, labels: env.Labels, progress: env.Progress, graph: nn.NewGraph(m.filler.engine)}
	s.logits = m.filler.output.Apply(s.graph, m.filler.contexts(s.graph))
	return s
}

// Generate implements experiments.Generator.
func (s *searcher) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	var parts []corpus.Input
	var wholes []int // the input of each part
	for i, in := range inputs {
		for _, part := range split(in) {
			parts, wholes = append(parts, part), append(wholes, i)
		}
	}
	outputs, done := make([]corpus.Sentence, len(inputs)), 0
	for chunk := range slices.Chunk(parts, max(searchDrafts/s.settings.Hypotheses, 1)) {
		beams, err := s.start(chunk)
		for busy := true; busy && err == nil; {
			busy, err = s.advance(beams)
			err = cmp.Or(err, ctx.Err())
		}
		if err != nil {
			return nil, err
		}
		for _, b := range beams {
			outputs[wholes[done]] = followed(outputs[wholes[done]], b.write(b.best, s.labels))
			done++
		}
		s.progress(float64(done) / float64(len(parts)))
	}
	return outputs, nil
}

func (s *searcher) start(inputs []corpus.Input) (beams []*beam, _ error) {
	var references []corpus.Sentence
	for _, in := range inputs {
		references = append(references, in.Reference)
	}
	taggings, err := s.tagger.tag(references)
	if err != nil {
		return nil, err
	}
	for i, in := range inputs {
		beams = append(beams, s.newBeam(in.Record, s.template(in.Reference, s.tagger.guess(in.Reference, taggings[i]), in.Record)))
	}
	return beams, nil
}

// advance edits each beam's most flawed drafts, and says whether there were any.
func (s *searcher) advance(beams []*beam) (bool, error) {
	if err := s.proofread(beams); err != nil {
		return false, err
	}
	var sites []site
	s.filler.reset()
	for _, b := range beams {
		for _, d := range b.take() {
			at := b.siteOf(d)
			s.filler.add(d.ids(), at.gaps)
			sites = append(sites, at)
		}
	}
	if sites == nil {
		return false, nil
	}
	if err := s.filler.run(s.graph); err != nil {
		return false, err
	}
	row := 0
	for _, at := range sites {
		at.edit(s.chances(s.logits.Value().Slice(row, len(at.gaps)), at.options))
		row += len(at.gaps)
	}
	return true, nil
}

// chances returns, for each row of logits, its likeliest class and then the probabilities of some phrases.
func (s *searcher) chances(logits nn.Mat, phrases []option) (rows [][]kernel.Choice) {
	width := 1 + len(phrases)
	s.choices = slices.Grow(s.choices[:0], logits.Rows*width)[:logits.Rows*width]
	rows = slices.Collect(slices.Chunk(s.choices, width))
	for i := range phrases {
		rows[0][1+i].Class = phrases[i].class
	}
	for _, row := range rows {
		copy(row, rows[0])
	}
	s.filler.engine.Likeliest(rows, 1, logits, make([][]int, len(rows)))
	return rows
}
