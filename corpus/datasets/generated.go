package datasets

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
	"github.com/ctrltext/ctrltext/corpus/internal/sample"
)

// The sizes of a generated dataset.
const sampleTrain, sampleDev, sampleTest = 3000, 200, 300

// A generator makes a sample dataset.
type generator struct {
	seed   uint64
	invent func(*rand.Rand) corpus.Instance
	// differ says whether x′ is unlike enough, given how many tuples of x it has no
	// place for and how many of its own are left over. Then no output can keep both
	// all the style and all the content.
	differ func(unplaced, stale int) bool
}

func (g generator) load(_ context.Context, info corpus.Info, _ *download.Fetcher) (*corpus.Dataset, error) {
	r := rand.New(rand.NewPCG(g.seed, 0))
	all := g.distinctPairs(r, sampleTrain+sampleDev+sampleTest)
	train, dev, test := all[:sampleTrain:sampleTrain], all[sampleTrain:][:sampleDev:sampleDev], all[sampleTrain+sampleDev:]
	for i := range all {
		reference := retrieve.MostSimilar(all[i].Record, g.candidates(r, all[i].Record, train))
		all[i].ReferenceRecord, all[i].Reference = reference.Record, reference.Sentence
	}
	return corpus.New(info, train, dev, test), nil
}

// distinctPairs invents pairs with no sentence repeated, so that none of the test
// split can be a training pair or a reference.
func (g generator) distinctPairs(r *rand.Rand, n int) []corpus.Instance {
	instances := make([]corpus.Instance, 0, n)
	seen := map[string]bool{}
	for len(instances) < n {
		in := g.invent(r)
		if key := in.Sentence.String(); !seen[key] {
			seen[key] = true
			instances = append(instances, in)
		}
	}
	return instances
}

// candidates draws training pairs whose types differ enough from x's, and which
// open with the same type, so that they are about the same kind of thing.
func (g generator) candidates(r *rand.Rand, x corpus.Record, train []corpus.Instance) []corpus.Instance {
	found := make([]corpus.Instance, 0, retrieve.CandidateCount)
	for len(found) < retrieve.CandidateCount {
		c := train[r.IntN(len(train))]
		if c.Record[0].Type == x[0].Type && g.differ(retrieve.ShapeOf(x).Surplus(retrieve.ShapeOf(c.Record))) {
			found = append(found, c)
		}
	}
	return found
}

// sampleRewriting makes plain sentences, their formal versions unless the dataset
// is unanswered, and a language to go with them.
func sampleRewriting(_ context.Context, info corpus.Info, _ *download.Fetcher) (*corpus.Dataset, error) {
	const train, dev, test, general = 1000, 100, 100, 3000
	r := rand.New(rand.NewPCG(3, 0))
	var all []corpus.Instance
	for seen := map[string]bool{}; len(all) < train+dev+test; {
		plain, formal := sample.Remark(r)
		if info.Unanswered {
			formal = nil
		}
		if key := corpus.Sentence(plain).String(); !seen[key] {
			seen[key], all = true, append(all, corpus.Instance{Input: corpus.Input{Reference: plain}, Sentence: formal})
		}
	}
	text := make([]corpus.Sentence, 2*general)
	for i := range text {
		text[i] = sample.Prose(r)
	}
	language := &corpus.Language{
		Hash:      corpus.HashOf(fmt.Sprint(text)),
		Text:      func() []corpus.Sentence { return text[:general:general] },
		Lexicon:   sample.Lexicon,
		Syllables: func() map[string]int { return nil },
	}
	d := newRewriting(info, all[:train:train], all[train:][:dev:dev], all[train+dev:]).WithLanguage(language)
	d.HeldOut = func() []corpus.Sentence { return text[general:] }
	return d, nil
}
