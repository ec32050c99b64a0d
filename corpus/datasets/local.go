package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
)

// Folder reads a folder of JSON Lines or of the authors' parallel files, and names the
// dataset after it.
func Folder(path string) (Source, error) {
	f, err := format.ReadFolder(path)
	if err != nil {
		return Source{}, err
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return Source{}, err
	}
	d, err := Of(filepath.Base(abs), f)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return Source{d.Info, func(_ context.Context, fetcher *download.Fetcher) (*corpus.Dataset, error) {
		if d.HasLanguage {
			return withEnglish(d, fetcher), nil
		}
		return d, nil
	}}, nil
}

// Of returns the dataset that a folder holds, unless no score could be trusted on it.
func Of(name string, f format.Folder) (*corpus.Dataset, error) {
	train, dev, test := f.Splits[0], f.Splits[1], f.Splits[2]
	info := corpus.Info{Name: name, Title: name, Credit: "local files", Task: f.Task, Written: test[0].ReferenceText != ""}
	if f.Task == corpus.Rewrite {
		err := describeRewriting(&info, f.Splits)
		return corpus.New(info, train, dev, test), err
	}
	info.Metrics, info.Labels = corpus.Describe.Judged(metricsFor(train)...), folderLabels(f.Labels)
	return checked(info, train, dev, test)
}

// describeRewriting fills in what the instances say of their controls and answers.
func describeRewriting(info *corpus.Info, splits [3][]corpus.Instance) error {
	var answered [3]bool
	for s, split := range splits {
		answered[s] = len(split[0].Sentence) > 0
		for _, in := range split {
			if answered[s] != (len(in.Sentence) > 0) {
				return fmt.Errorf("in the %s split only some sentences have an answer: compare %.60q and %.60q", corpus.Splits[s], split[0].Reference, in.Reference)
			}
			if in.Control != "" && !slices.Contains(info.Controls, in.Control) {
				if i := slices.IndexFunc(info.Controls, func(c corpus.Control) bool { return strings.EqualFold(string(c), string(in.Control)) }); i >= 0 {
					return fmt.Errorf("the controls %q and %q differ only in case; write them alike", info.Controls[i], in.Control)
				}
				if info.Controls = append(info.Controls, in.Control); len(info.Controls) > maxControls {
					return fmt.Errorf("there are more than %d controls, such as %.60q; a control is one of a few ways to rewrite", maxControls, in.Control)
				}
			}
			info.OwnControls = info.OwnControls || in.Control != "" && corpus.Splits[s] == "test"
		}
	}
	if answered[2] && !answered[1] {
		return errors.New("the test split has answers, but the dev split, which chooses checkpoints, has none")
	}
	info.HasLanguage, info.Unanswered, info.Unpaired = true, !answered[2], !answered[0]
	// Each is left out where it does not apply.
	info.Metrics = corpus.Rewrite.Judged("bleu", "sari", "chrf", "control_agreement", "input_bleu")
	return nil
}

const maxControls = 100

// Supplied returns a plugin's dataset, which is held to the rules of a folder.
func Supplied(info corpus.Info, load func(context.Context) (train, dev, test []corpus.Instance, err error)) Source {
	if info.Title, info.HasLanguage = cmp.Or(info.Title, info.Name), false; info.Metrics == nil {
		info.Metrics = info.Task.Judged(info.Task.Metrics()...)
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
		if info.Task == corpus.Rewrite {
			return corpus.New(info, train, dev, test), nil
		}
		return checked(info, train, dev, test)
	})
}

// checked returns a dataset of the describing task. It replaces the training references
// that leak a dev or test answer, and counts them in its title and its repairs.
func checked(info corpus.Info, train, dev, test []corpus.Instance) (*corpus.Dataset, error) {
	if err := cmp.Or(CheckValues(train), checkReferences(test)); err != nil {
		return nil, err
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
	if hasFractions(train, dev, test) {
		// The extractor reads them, which sets these results apart from any in which it did not.
		d = d.With("quantities")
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
		for _, t := range in.Record.Literal() {
			if t.Value == t.Entity {
				continue
			}
			facts++
			if corpus.IsQuantity(t.Value) && named[t.Entity] {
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

// hasFractions reports whether any number of a dataset that the extractor scores is more than digits.
func hasFractions(splits ...[]corpus.Instance) bool {
	return MostlyNumeric(splits[0]) && slices.ContainsFunc(slices.Concat(splits...), func(in corpus.Instance) bool {
		return slices.ContainsFunc(slices.Concat(in.Record.Values(), in.Sentence), func(token string) bool {
			return corpus.IsQuantity(token) && !corpus.IsNumber(token)
		})
	})
}
