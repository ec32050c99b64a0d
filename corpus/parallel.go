package corpus

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A column is one of the authors' parallel files, which hold one instance a line.
type column struct {
	name  string
	lines []Sentence
}

// parseColumn is Fields for a whole file. Its tokens are substrings of the text,
// and its lines are slices of one array.
func parseColumn(name, text string) column {
	text = norm.NFC.String(text)
	count := strings.Count(text, "\n") + 1
	c := column{name: name, lines: make([]Sentence, 0, count)}
	tokens := make([]string, 0, strings.Count(text, " ")+count)
	for line := range strings.Lines(text) {
		start := len(tokens)
		for token := range strings.FieldsSeq(line) {
			tokens = append(tokens, token)
		}
		c.lines = append(c.lines, tokens[start:len(tokens):len(tokens)])
	}
	return c
}

// parallelTo fails unless the other columns have as many lines as c.
func (c column) parallelTo(others ...column) error {
	for _, o := range others {
		if len(o.lines) != len(c.lines) {
			return fmt.Errorf("%s has %d lines, but %s has %d", o.name, len(o.lines), c.name, len(c.lines))
		}
	}
	return nil
}

// zipRecords joins the three columns that hold the fields of records.
func zipRecords(types, values, entities column) ([]Record, error) {
	if err := types.parallelTo(values, entities); err != nil {
		return nil, err
	}
	records := make([]Record, len(types.lines))
	for i, line := range types.lines {
		for _, c := range [...]column{values, entities} {
			if len(c.lines[i]) != len(line) {
				return nil, fmt.Errorf("%s:%d: %d tokens, but that line of %s has %d",
					c.name, i+1, len(c.lines[i]), types.name, len(line))
			}
		}
		records[i] = make(Record, len(line))
		for j, typ := range line {
			records[i][j] = Tuple{Type: typ, Value: values.lines[i][j], Entity: entities.lines[i][j]}
		}
	}
	return records, nil
}

// columnNames are the stems of the files that make up a split, in the order that
// zipInstances takes them.
var columnNames = [...]string{
	"x_type", "x_value", "x_associated", "y_aux",
	"x_ref_type", "x_ref_value", "x_ref_associated", "y_ref",
}

// splitPatterns give the paths of the files of train, dev and test from their stems.
var splitPatterns = [3]string{"train/%s.train.txt", "val/%s.valid.txt", "test/%s.test.txt"}

// The places of the two sentence files in columnNames.
const (
	sentenceColumn  = 3
	referenceColumn = 7
)

// zipInstances joins the files of one split.
func zipInstances(c [len(columnNames)]column) ([]Instance, error) {
	if err := c[0].parallelTo(c[1:]...); err != nil {
		return nil, err
	}
	records, err := zipRecords(c[0], c[1], c[2])
	if err != nil {
		return nil, err
	}
	referenceRecords, err := zipRecords(c[4], c[5], c[6])
	if err != nil {
		return nil, err
	}
	instances := make([]Instance, len(records))
	for i := range instances {
		instances[i] = Instance{
			Input:    Input{Record: records[i], Reference: c[referenceColumn].lines[i], ReferenceRecord: referenceRecords[i]},
			Sentence: c[sentenceColumn].lines[i],
		}
	}
	return instances, nil
}
