package format

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// checkPlain refuses a file of sentences that plainly is some other kind of file, whose
// syntax would be scored as words.
func (o Outputs) checkPlain() error {
	var lines []string
	for _, output := range o.List {
		if len(output.Sentence) > 0 {
			lines = append(lines, output.Sentence.String())
		}
	}
	if len(lines) == 0 {
		return nil
	}
	var first jsonOutput
	switch {
	case json.Unmarshal([]byte(lines[0]), &first) == nil && first.isInput():
		return o.errorOn(1, errExported)
	case isJSON(strings.Join(lines, "\n")) || 2*count(lines, isJSON) > len(lines):
		return o.errorOn(1, errors.New(`this is JSON, not sentences; remove any quotes around them, or name the file .jsonl, with {"id": …, "sentence": …} on each line`))
	case areNumbered(lines) || areNumbered(lines[1:]) || 2*count(lines, ownID.MatchString) > len(lines):
		return o.errorOn(1, errors.New("the lines have ids; remove them, or name the file .csv or .tsv and give it the header id,sentence"))
	}
	return nil
}

// isJSON also takes Python's way of printing a dict for it.
func isJSON(s string) bool {
	return strings.ContainsAny(s[:1], `{["`) && json.Valid([]byte(s)) || strings.HasPrefix(s, "{'") && strings.HasSuffix(s, "}")
}

func count(lines []string, is func(string) bool) (n int) {
	for _, line := range lines {
		if is(line) {
			n++
		}
	}
	return n
}

var ownID = regexp.MustCompile(`\b(test|dev)-\d+\b`)

var leadingID = regexp.MustCompile(`^"?(?:\pL+[-_])?(\d{1,9})"?(?:[ ,;:|.)]|$)`)

// areNumbered reports whether lines start with different numbers, in any order, that start from 0 or 1 or have no gaps.
// Sentences that merely start with numbers repeat some.
func areNumbered(lines []string) bool {
	const least = 3
	numbers := make([]int, len(lines))
	for i, line := range lines {
		id := leadingID.FindStringSubmatch(line)
		if id == nil {
			return false
		}
		numbers[i], _ = strconv.Atoi(id[1])
	}
	slices.Sort(numbers)
	return len(lines) >= least && (numbers[0] <= 1 || len(lines) >= 10*least && numbers[len(lines)-1]-numbers[0] < len(lines)) && len(slices.Compact(numbers)) == len(lines)
}
