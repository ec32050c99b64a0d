package datasets

import (
	"context"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/english"
	"github.com/ctrltext/ctrltext/corpus/format"
)

const (
	uctf = "parajain/uctf/d087a28e5fb37784858c6406595a6b7df3598fc1/dataset/"
	nts  = "senisioi/NeuralTextSimplification/0c09d3d506580566667943ee8396beaac0a1bef8/data/"
)

var (
	formalizationFiles = []string{uctf + "train.input", uctf + "valid.input", uctf + "test.input"}
	// The simple sentences come before their complex ones.
	simplificationFiles = []string{nts + "dev.sen", nts + "dev.en", nts + "test.sen", nts + "test.en"}
)

// inEnglish returns the loader of a dataset that build makes of the files' lines.
func inEnglish(files []string, build func(info corpus.Info, lines [][]corpus.Sentence) *corpus.Dataset) loader {
	return func(ctx context.Context, info corpus.Info, f *download.Fetcher) (*corpus.Dataset, error) {
		var lines [][]corpus.Sentence
		for _, file := range files {
			data, err := f.Read(ctx, download.Pinned(file))
			if err != nil {
				return nil, err
			}
			lines = append(lines, format.ParseLines(string(data)))
		}
		d := withEnglish(build(info, lines), f)
		fetch := d.Language.Fetch
		d.Language.Fetch = nil // The usual scores need it.
		return d, fetch(ctx)
	}
}

func withEnglish(d *corpus.Dataset, f *download.Fetcher) *corpus.Dataset {
	language, heldOut := english.Open(f)
	d = d.WithLanguage(language)
	d.HeldOut = heldOut
	return d
}

// rewrites pairs sentences with their human rewritings, which may be nil.
func rewrites(sentences, answers []corpus.Sentence) []corpus.Instance {
	instances := make([]corpus.Instance, len(sentences))
	for i, s := range sentences {
		instances[i].Reference = s
		if answers != nil {
			instances[i].Sentence = answers[i]
		}
	}
	return instances
}

// newRewriting asks for mid and high in turn on dev, so that a checkpoint must serve
// both. On test, the spec gives the level.
func newRewriting(info corpus.Info, train, dev, test []corpus.Instance) *corpus.Dataset {
	for i := range dev {
		dev[i].Control = info.Controls[1+i%2]
	}
	return corpus.New(info, train, dev, test)
}

func formalization(info corpus.Info, lines [][]corpus.Sentence) *corpus.Dataset {
	return newRewriting(info, rewrites(lines[0], nil), rewrites(lines[1], nil), rewrites(lines[2], nil))
}

// simplification reverses the pairs of Nisioi et al. (2017). Their training split
// cannot be had, so ours and our dev split are cut from their dev split.
func simplification(info corpus.Info, lines [][]corpus.Sentence) *corpus.Dataset {
	const devPairs = 800 // Each complex sentence has 8 pairs in a row, which stay together.
	all := rewrites(lines[0], lines[1])
	for i, in := range all {
		all[i].Reference = splitLike(in.Reference, in.Sentence)
	}
	cut := len(all) - devPairs
	return newRewriting(info, all[:cut:cut], all[cut:], rewrites(lines[2], lines[3]))
}

// splitLike parts words from their punctuation, as in the test split. Tokens that
// the model sentence has, such as "U.S.", stay whole.
func splitLike(s, model corpus.Sentence) (split corpus.Sentence) {
	for _, token := range s {
		if slices.Contains(model, token) {
			split = append(split, token)
			continue
		}
		before, word, after := english.SplitMarks(token)
		if owner, ok := strings.CutSuffix(word, "'s"); ok {
			word = owner + " 's"
		}
		split = slices.Concat(split, strings.Split(before, ""), strings.Fields(word), strings.Split(after, ""))
	}
	return split
}
