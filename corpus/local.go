package corpus

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// The limits of one pair (x, y). Matching records takes cubic time in their length.
const (
	MaxTuples = 100
	MaxTokens = 500
)

// LoadLocal reads a folder of JSON Lines or of the authors' parallel files, and
// names the dataset after the folder. Training references that leak a dev or test
// answer are replaced, and counted in its title and its repairs.
func LoadLocal(path string) (*Dataset, error) {
	readSplit, err := formatOf(path)
	if err != nil {
		return nil, err
	}
	var splits [3][]Instance
	for i := range splits {
		if splits[i], err = readSplit(i); err != nil {
			return nil, err
		}
	}
	train, dev, test := splits[0], splits[1], splits[2]
	leaks, err := replaceLeaks(train, dev, test)
	if err != nil {
		return nil, fmt.Errorf("%s: a training reference leaks a dev or test answer, and %w", path, err)
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(abs)
	d := New(Info{Name: name, Title: name, Credit: "local files", Metrics: metricsFor(train)}, train, dev, test)
	if leaks > 0 {
		d.Title += fmt.Sprintf(" (leaking references replaced: %d)", leaks)
		d.repairs = []Repair{{"train", Replaced, leaks, "y′ leaked a dev or test answer; x′ and y′ are now those of a similar training pair"}}
	}
	return d, nil
}

// formatOf returns the reader of the folder's train, dev and test splits: 0, 1 and 2.
func formatOf(dir string) (func(split int) ([]Instance, error), error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, but a dataset is a folder; `ctrltext data build` makes one", dir)
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	nested := fmt.Sprintf(splitPatterns[0], columnNames[0])
	switch flat := filepath.Base(nested); {
	case has(jsonNames[0]) && (has(nested) || has(flat)):
		return nil, fmt.Errorf("%s has both %s and %s; keep one format in a folder", dir, jsonNames[0], flat)
	case has(jsonNames[0]):
		return func(i int) ([]Instance, error) { return readJSONLines(filepath.Join(dir, jsonNames[i])) }, nil
	case has(nested):
		return func(i int) ([]Instance, error) { return readParallel(dir, splitPatterns[i]) }, nil
	case has(flat):
		return func(i int) ([]Instance, error) { return readParallel(dir, filepath.Base(splitPatterns[i])) }, nil
	}
	return nil, fmt.Errorf("%s is not a dataset: it has neither %s nor %s", dir, jsonNames[0], nested)
}

// readParallel reads the files of one split, whose paths in dir the pattern gives.
func readParallel(dir, pattern string) ([]Instance, error) {
	var columns [len(columnNames)]column
	for i, stem := range columnNames {
		var err error
		if columns[i], err = readColumn(filepath.Join(dir, fmt.Sprintf(pattern, stem))); err != nil {
			return nil, err
		}
	}
	return zipInstances(columns)
}

// readColumn reads a parallel file. Empty lines at its end shift nothing, and are
// dropped. Any other is an empty record or sentence.
func readColumn(path string) (column, error) {
	f, err := os.Open(path)
	if err != nil {
		return column{}, err
	}
	defer f.Close()
	lines, err := ReadSentences(f, path)
	if err != nil {
		return column{}, err
	}
	for len(lines) > 0 && len(lines[len(lines)-1]) == 0 {
		lines = lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		return column{}, errEmptySplit(path)
	}
	limit := MaxTokens
	if strings.HasPrefix(filepath.Base(path), "x_") {
		limit = MaxTuples
	}
	for i, line := range lines {
		if err := checkLength("line", len(line), limit, "tokens"); err != nil {
			return column{}, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return column{path, lines}, nil
}

func errEmptySplit(path string) error {
	return fmt.Errorf("%s:1: the file is empty, but each split needs an instance", path)
}

// CheckPair fails if a record or its sentence is empty, or over its limit.
func CheckPair(x Record, y Sentence) error {
	if err := checkLength("record", len(x), MaxTuples, "tuples"); err != nil {
		return err
	}
	return checkLength("sentence", len(y), MaxTokens, "tokens")
}

func checkLength(what string, n, limit int, unit string) error {
	switch {
	case n == 0:
		return errors.New("the " + what + " is empty")
	case n > limit:
		return fmt.Errorf("the %s has %d %s, over the limit of %d", what, n, unit, limit)
	}
	return nil
}

// replaceLeaks replaces each training reference that only dev or test has as its
// sentence, since Eq. 3 would train on that answer. It returns how many.
func replaceLeaks(train, dev, test []Instance) (int, error) {
	answers := map[string]bool{}
	for _, split := range [][]Instance{dev, test} {
		for _, in := range split {
			answers[in.Sentence.String()] = true
		}
	}
	for _, in := range train {
		delete(answers, in.Sentence.String())
	}
	lib, leaks := newLibrary(rand.New(rand.NewPCG(1, 0)), 0, train), 0
	for i := range train {
		if in := &train[i]; answers[in.Reference.String()] {
			if err := lib.assign(in, in.ReferenceRecord); err != nil {
				return 0, err
			}
			leaks++
		}
	}
	return leaks, nil
}

// MostlyNumeric reports whether most tuples, names aside, are numbers about an
// entity that their record names, as in box scores.
func MostlyNumeric(instances []Instance) bool {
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
			if IsNumber(t.Value) && named[t.Entity] {
				numeric++
			}
		}
	}
	return 2*numeric > facts
}

// metricsFor chooses the content judge: the extractor reads nothing but numbers.
func metricsFor(train []Instance) []string {
	if MostlyNumeric(train) {
		return []string{"precision", "recall", "style_bleu", "verbatim", "perplexity"}
	}
	return classifiedMetrics()
}

// classifiedMetrics are the usual metrics of data whose values are words.
func classifiedMetrics() []string {
	return []string{"fidelity", "residual", "style_bleu", "verbatim", "perplexity"}
}
