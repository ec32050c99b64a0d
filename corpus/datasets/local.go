package datasets

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
)

// Folder reads a folder of JSON Lines or of the authors' parallel files, and names the
// dataset after it.
func Folder(path string) (Source, error) {
	splits, err := format.ReadFolder(path)
	if err != nil {
		return Source{}, err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return Source{}, err
	}
	info := corpus.Info{Name: filepath.Base(abs), Title: filepath.Base(abs), Credit: "local files", Task: corpus.Describe, Metrics: metricsFor(splits[0])}
	d, err := withoutLeaks(info, splits[0], splits[1], splits[2])
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return Source{d.Info, func(context.Context, *download.Fetcher) (*corpus.Dataset, error) { return d, nil }}, nil
}

// Supplied returns a plugin's dataset, which is held to the rules of a folder.
func Supplied(info corpus.Info, load func(context.Context) (train, dev, test []corpus.Instance, err error)) Source {
	if info.Title, info.HasLanguage = cmp.Or(info.Title, info.Name), false; info.Metrics == nil {
		info.Metrics = info.Task.Metrics()
	}
	return source(info, func(ctx context.Context, info corpus.Info, _ *download.Fetcher) (*corpus.Dataset, error) {
		train, dev, test, err := load(ctx)
		if err != nil {
			return nil, err
		}
		for s, split := range [][]corpus.Instance{train, dev, test} {
			if len(split) == 0 {
				return nil, fmt.Errorf("the %s split is empty", corpus.Splits[s])
			}
			for i := range split {
				if err := format.Tidy(info, &split[i]); err != nil {
					return nil, fmt.Errorf("%s instance %d: %w", corpus.Splits[s], i+1, err)
				}
			}
		}
		return withoutLeaks(info, train, dev, test)
	})
}

// withoutLeaks replaces the training references that leak a dev or test answer, and
// counts them in the dataset's title and its repairs.
func withoutLeaks(info corpus.Info, train, dev, test []corpus.Instance) (*corpus.Dataset, error) {
	if info.Task != corpus.Describe {
		return corpus.New(info, train, dev, test), nil
	}
	leaks, err := replaceLeaks(train, dev, test)
	if err != nil {
		return nil, fmt.Errorf("a training reference leaks a dev or test answer, and %w", err)
	}
	d := corpus.New(info, train, dev, test)
	if leaks > 0 {
		d.Title += fmt.Sprintf(" (leaking references replaced: %d)", leaks)
		d.Repairs = []corpus.Repair{repaired(corpus.Replaced, leaks, "y′ leaked a dev or test answer; x′ and y′ are now those of a similar training pair")}
	}
	return d, nil
}

// replaceLeaks replaces each training reference that only dev or test has as its
// sentence, since Eq. 3 would train on that answer. It returns how many.
func replaceLeaks(train, dev, test []corpus.Instance) (int, error) {
	answers := map[string]bool{}
	for _, split := range [][]corpus.Instance{dev, test} {
		for _, in := range split {
			answers[in.Sentence.String()] = true
		}
	}
	for _, in := range train {
		delete(answers, in.Sentence.String())
	}
	index, leaks := retrieve.NewIndex(rand.New(rand.NewPCG(1, 0)), 0, train), 0
	for i := range train {
		if in := &train[i]; answers[in.Reference.String()] {
			if err := index.Assign(in, in.ReferenceRecord); err != nil {
				return 0, err
			}
			leaks++
		}
	}
	return leaks, nil
}

// MostlyNumeric reports whether most tuples, names aside, are numbers about an
// entity that their record names, as in box scores.
func MostlyNumeric(instances []corpus.Instance) bool {
	numeric, facts := 0, 0
	for _, in := range instances {
		named := map[string]bool{}
		for _, t := range in.Record {
			named[t.Value] = true
		}
		for _, t := range in.Record {
			if t.Value == t.Entity {
				continue
			}
			facts++
			if corpus.IsNumber(t.Value) && named[t.Entity] {
				numeric++
			}
		}
	}
	return 2*numeric > facts
}

// metricsFor chooses the content judge: the extractor reads nothing but numbers.
func metricsFor(train []corpus.Instance) []string {
	if MostlyNumeric(train) {
		return []string{"precision", "recall", "style_bleu", "verbatim", "perplexity"}
	}
	return corpus.Describe.Metrics()
}
