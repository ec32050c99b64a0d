package corpus

import (
	"context"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/download"
)

const (
	uctf = "parajain/uctf/d087a28e5fb37784858c6406595a6b7df3598fc1/dataset/"
	nts  = "senisioi/NeuralTextSimplification/0c09d3d506580566667943ee8396beaac0a1bef8/data/"
)

var (
	formalizationFiles = []download.File{
		{Path: uctf + "train.input", Size: 596607, SHA256: "6f28c785ee788c98ccd25a4a9df925353ab6ac33282e9e9b55d16c71ad966ae9"},
		{Path: uctf + "valid.input", Size: 97825, SHA256: "f9c6eacbe6609fbacfbd4e79342a27d3dd769b587841d599855b812837242da0"},
		{Path: uctf + "test.input", Size: 68681, SHA256: "5d429825590ef97a39e357e278658adf47956c4d019e9f7ad7bfedf2d16a0dc9"},
	}
	// The simple sentences come before their complex ones.
	simplificationFiles = []download.File{
		{Path: nts + "dev.sen", Size: 1772654, SHA256: "cc956e3b21be76b607a582f4e273e588954a937aa22163f3c7444962f1752376"},
		{Path: nts + "dev.en", Size: 1917944, SHA256: "a4982aca84ca100d9898ff2b15f417ff37c2f7c305dd0c8add10f9419025cd01"},
		{Path: nts + "test.sen", Size: 42419, SHA256: "64f809ebd6a858b24f5c0761ec1198e87bb13f15bb59d82e94ef920b71593b56"},
		{Path: nts + "test.en", Size: 44780, SHA256: "321c7967f0748c5a9bad41cfc0d55bde22a8547d8213165bb6617140a50725de"},
	}
)

// inEnglish returns the loader of a dataset that build makes of the files' lines.
func inEnglish(files []download.File, build func(info Info, lines [][]Sentence) *Dataset) loader {
	return func(ctx context.Context, info Info, f *download.Fetcher) (*Dataset, error) {
		var lines [][]Sentence
		for _, file := range files {
			data, err := f.Read(ctx, file)
			if err != nil {
				return nil, err
			}
			lines = append(lines, parseColumn(file.Path, string(data)).lines)
		}
		english, err := loadEnglish(ctx, f)
		if err != nil {
			return nil, err
		}
		return build(info, lines).withLanguage(english), nil
	}
}

// rewrites pairs sentences with their human rewritings, which may be nil.
func rewrites(sentences, answers []Sentence) []Instance {
	instances := make([]Instance, len(sentences))
	for i, s := range sentences {
		instances[i].Reference = s
		if answers != nil {
			instances[i].Sentence = answers[i]
		}
	}
	return instances
}

// newRewriting asks for each level in turn on dev, so that a checkpoint must serve
// both. On test, the spec gives the level.
func newRewriting(info Info, train, dev, test []Instance) *Dataset {
	for i := range dev {
		dev[i].Level = []Level{Mid, High}[i%2]
	}
	return New(info, train, dev, test)
}

func formalization(info Info, lines [][]Sentence) *Dataset {
	return newRewriting(info, rewrites(lines[0], nil), rewrites(lines[1], nil), rewrites(lines[2], nil))
}

// simplification reverses the pairs of Nisioi et al. (2017). Their training split
// cannot be had, so ours and our dev split are cut from their dev split.
func simplification(info Info, lines [][]Sentence) *Dataset {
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
func splitLike(s, model Sentence) (split Sentence) {
	for _, token := range s {
		if slices.Contains(model, token) {
			split = append(split, token)
			continue
		}
		before, word, after := splitMarks(token)
		if owner, ok := strings.CutSuffix(word, "'s"); ok {
			word = owner + " 's"
		}
		split = slices.Concat(split, strings.Split(before, ""), strings.Fields(word), strings.Split(after, ""))
	}
	return split
}
