package editor

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// A filler says what belongs in a gap, from all that comes before it and all that comes after: one of
// the phrases, which include nothing at all, or something else. It learns from gaps cut in human sentences.
type filler struct {
	network
	width          int
	words          *nn.Embedding
	encoder        nn.BiLSTM
	before, after  *nn.Dense
	narrow, output *nn.Dense

	tokens, lefts, rights nn.Tokens
}

const embeddingWidth = 64

// newFiller has a class for each phrase, and a last one for anything else.
func newFiller(n network, words, phrases, width int) *filler {
	ps := n.params
	f := &filler{
		network: n, width: width, words: ps.Embedding("filler.words", words, embeddingWidth), encoder: ps.BiLSTM("filler.encoder", embeddingWidth, width),
		before: ps.Dense("filler.before", width, 3*width), after: ps.Linear("filler.after", width, 3*width),
		narrow: ps.Dense("filler.narrow", 3*width, embeddingWidth),
	}
	f.output = ps.Dense("filler.output", embeddingWidth, phrases+1)
	return f
}

// contexts has a row for each gap. Each side is read towards the gap, so neither sees into it.
func (f *filler) contexts(g *nn.Graph) *nn.Node {
	states := f.encoder.Apply(g, nn.Dropout(g, f.words.Apply(g, &f.tokens), 0.1), &f.tokens)
	left := nn.Select(g, f.before.Apply(g, nn.Columns(g, states, 0, f.width)), &f.lefts)
	right := nn.Select(g, f.after.Apply(g, nn.Columns(g, states, f.width, f.width)), &f.rights)
	return f.narrow.Apply(g, nn.Rectify(g, nn.Sum(g, left, right)))
}

func (f *filler) reset() {
	f.tokens.Reset()
	f.lefts.Reset()
	f.rights.Reset()
}

// add puts a template's ids in the batch, with some of its gaps.
func (f *filler) add(ids []int, gaps []gap) {
	first := len(f.tokens.IDs)
	f.tokens.Add(ids...)
	for _, g := range gaps {
		f.lefts.IDs, f.rights.IDs = append(f.lefts.IDs, first+g.start), append(f.rights.IDs, first+g.end+1)
	}
}

// gapsEach is how many gaps of each sort a training sentence gets.
const gapsEach = 8

func (f *filler) learn(ctx context.Context, env *experiments.Env, templates []template, s stock, updates int) error {
	classes := map[key]int{}
	for class, p := range s.Phrases {
		classes[keyOf(p.Tokens)] = class
	}
	classOf := func(part template) int {
		if len(part) <= longestPhrase {
			if class, ok := classes[keyOf(part)]; ok {
				return class
			}
		}
		return len(s.Phrases)
	}
	var labels nn.Labels
	g, batches := nn.NewGraph(f.engine), train.NewShuffle(templates, batchSize, env.Seed)
	g.Minimize(f.output.Loss(g, f.contexts(g), &labels))
	trainer := f.trainer(env, g, updates, "filler-", func(u train.Update) {
		r := rand.New(rand.NewPCG(u.Seed, 0))
		f.reset()
		labels.Reset()
		for _, t := range batches.Batch(u.Number) {
			gaps := drawGaps(r, t, s.Joins, func(g gap) bool { return classOf(t[g.start:g.end]) < len(s.Phrases) })
			f.add(t.ids(), gaps)
			const usualGaps = 4 * gapsEach // Not every sort is found.
			for _, g := range gaps {
				labels.Add(classOf(t[g.start:g.end]), 1.0/(batchSize*usualGaps))
			}
		}
	})
	trainer.PlotEvery = 100
	return trainer.Run(ctx)
}

// drawGaps has empty gaps, gaps that hold a phrase, and others. Of those it favours the hardest: gaps whose
// sides look as if they might meet, and gaps around a value, as edits make.
func drawGaps(r *rand.Rand, t template, j joins, isPhrase func(gap) bool) (gaps []gap) {
	ids, always := t.ids(), func(gap) bool { return true }
	draw := func(shortest, longest int, wanted func(gap) bool) {
		for try, found := 0, 0; try < 12*gapsEach && found < gapsEach; try++ {
			g := gap{start: r.IntN(len(t) + 1)}
			if g.end = g.start + shortest + r.IntN(longest-shortest+1); g.end <= len(t) && wanted(g) {
				gaps, found = append(gaps, g), found+1
			}
		}
	}
	draw(0, 0, always)
	draw(1, longestPhrase, isPhrase)
	draw(2, longestPhrase, isPhrase)
	draw(1, len(t)/2+1, always)
	draw(1, len(t)+1, func(g gap) bool { return j.unseen(ids, g, nil) == 0 })
	draw(1, longestPhrase, func(g gap) bool {
		return slices.ContainsFunc(t[g.start:g.end], func(w token) bool { return w.isSlot() || w.Stale }) && j.unseen(ids, g, nil) <= 1
	})
	return gaps
}
