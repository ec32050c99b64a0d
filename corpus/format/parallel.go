package format

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ctrltext/ctrltext/corpus"
)

// ParseLines is corpus.Fields for each line of a file. Its tokens are substrings of the
// text, and its lines are slices of one array.
func ParseLines(text string) []corpus.Sentence {
	text = norm.NFC.String(text)
	count := strings.Count(text, "\n") + 1
	lines, tokens := make([]corpus.Sentence, 0, count), make([]string, 0, strings.Count(text, " ")+count)
	for line := range strings.Lines(text) {
		start := len(tokens)
		tokens = slices.AppendSeq(tokens, strings.FieldsSeq(line))
		lines = append(lines, tokens[start:len(tokens):len(tokens)])
	}
	return lines
}

var (
	// stems name the files of a split: the three fields of x, then y, and the same for x′ and y′.
	stems         = [...]string{"x_type", "x_value", "x_associated", "y_aux", "x_ref_type", "x_ref_value", "x_ref_associated", "y_ref"}
	splitPatterns = [3]string{"train/%s.train.txt", "val/%s.valid.txt", "test/%s.test.txt"}
)

// A column is one of the authors' parallel files, which hold one instance a line.
type column struct {
	path  string
	lines []corpus.Sentence
}

// ReadParallel joins the authors' parallel files. locate turns a name, such as
// train/x_type.train.txt, into the path that read takes.
func ReadParallel(read func(path string) ([]corpus.Sentence, error), locate func(name string) string) (splits [3][]corpus.Instance, err error) {
	for s, pattern := range splitPatterns {
		var c [len(stems)]column
		for i, stem := range stems {
			c[i].path = locate(fmt.Sprintf(pattern, stem))
			if c[i].lines, err = read(c[i].path); err != nil {
				return splits, err
			}
			if len(c[i].lines) != len(c[0].lines) {
				return splits, fmt.Errorf("%s has %d lines, but %s has %d", c[i].path, len(c[i].lines), c[0].path, len(c[0].lines))
			}
		}
		splits[s] = make([]corpus.Instance, len(c[0].lines))
		for i := range splits[s] {
			x, xErr := zipRecord(c[:3], i)
			xRef, xRefErr := zipRecord(c[4:7], i)
			if err := cmp.Or(xErr, xRefErr); err != nil {
				return splits, err
			}
			splits[s][i] = corpus.Instance{Input: corpus.Input{Record: x, Reference: c[7].lines[i], ReferenceRecord: xRef}, Sentence: c[3].lines[i]}
		}
	}
	return splits, nil
}

// zipRecord joins a line of the columns of types, values and entities.
func zipRecord(c []column, line int) (corpus.Record, error) {
	record := make(corpus.Record, len(c[0].lines[line]))
	for _, other := range c[1:] {
		if n := len(other.lines[line]); n != len(record) {
			return nil, fmt.Errorf("%s:%d: %d tokens, but that line of %s has %d", other.path, line+1, n, c[0].path, len(record))
		}
	}
	for j := range record {
		record[j] = corpus.Tuple{Type: c[0].lines[line][j], Value: c[1].lines[line][j], Entity: c[2].lines[line][j]}
	}
	return record, nil
}

// readColumn reads a user's parallel file. Empty lines at its end shift nothing, and are
// dropped. Any other is an empty record or sentence.
func readColumn(path string) ([]corpus.Sentence, error) {
	lines, err := ReadSentenceFile(path)
	for len(lines) > 0 && len(lines[len(lines)-1]) == 0 {
		lines = lines[:len(lines)-1]
	}
	if err != nil || len(lines) == 0 {
		return nil, cmp.Or(err, errEmptySplit(path))
	}
	limit := corpus.MaxTokens
	if strings.HasPrefix(filepath.Base(path), "x_") {
		limit = corpus.MaxTuples
	}
	for i, line := range lines {
		if err := corpus.CheckLength("line", len(line), limit, "tokens"); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return lines, nil
}
