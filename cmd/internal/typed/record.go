package typed

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// fieldStart finds "TYPE:" at the start or after a separator. A type starts with a
// letter, so that a value can hold commas, and times such as 7:30.
var fieldStart = regexp.MustCompile(`(?:^|[,;\n])\s*(\pL[\pL\pM\pN _-]*)[:=]`)

// record reads "TYPE: value, TYPE: value". A tuple belongs to the last name before
// it, or if there is none to the first one after.
func (r Reader) record(typed string) (corpus.Record, error) {
	typed = strings.TrimRight(strings.TrimSpace(typed), ",;")
	starts := fieldStart.FindAllStringSubmatchIndex(typed, -1)
	if len(starts) == 0 || starts[0][0] != 0 {
		return nil, fmt.Errorf(`expected "TYPE: value, TYPE: value", not %.60q`, typed)
	}
	record := make(corpus.Record, len(starts))
	for i, at := range starts {
		end := len(typed)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		key := strings.TrimSpace(typed[at[2]:at[3]])
		value, err := r.value(typed[at[1]:end])
		if err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}
		record[i] = corpus.Tuple{Type: key, Value: value}
	}
	return record, r.schema.complete(record)
}

// value makes one token, in the dataset's own spelling if it has one.
func (r Reader) value(typed string) (string, error) {
	words := corpus.Fields(typed)
	for _, word := range words[min(1, len(words)):] {
		if key, _, ok := strings.Cut(word, ":"); ok && r.schema.knows(key) {
			return "", fmt.Errorf("needs a comma after its value, before %s", key)
		}
	}
	switch tokens := r.Tokens(typed); len(tokens) {
	case 0:
		return "", errors.New("has no value")
	case 1:
		return tokens[0], nil
	}
	return text.Token(words.String()), nil
}
