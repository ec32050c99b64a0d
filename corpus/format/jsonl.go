package format

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
)

// maxJSONBytes limits one split, which JSON makes several times longer than its text.
const maxJSONBytes = 1 << 30

// A line is an instance as dataset folders, exports and programs have it.
type line struct {
	Record          corpus.Record  `json:"record"`
	Reference       string         `json:"reference"`
	ReferenceRecord corpus.Record  `json:"reference_record,omitzero"`
	Control         corpus.Control `json:"level,omitzero"`
	Sentence        string         `json:"sentence,omitzero"`
}

// WriteInstances writes JSON Lines.
func WriteInstances(w io.Writer, instances []corpus.Instance) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for _, in := range instances {
		if err := encoder.Encode(line{in.Record, in.Reference.String(), in.ReferenceRecord, in.Control, in.Sentence.String()}); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// Unanswered returns inputs as instances to be written.
func Unanswered(inputs []corpus.Input) []corpus.Instance {
	instances := make([]corpus.Instance, len(inputs))
	for i, in := range inputs {
		instances[i].Input = in
	}
	return instances
}

func readJSONLines(path string) ([]corpus.Instance, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var split []corpus.Instance
	err = eachLine(f, path, maxJSONBytes, func(line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		in, err := parseJSONLine(line)
		split = append(split, in)
		return err
	})
	if err == nil && split == nil {
		err = errEmptySplit(path)
	}
	return split, err
}

func parseJSONLine(text string) (corpus.Instance, error) {
	var l line
	if err := json.Unmarshal([]byte(text), &l); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return corpus.Instance{}, fmt.Errorf("%q cannot be a JSON %s; records are lists of objects, and the rest is strings", wrong.Field, wrong.Value)
		}
		return corpus.Instance{}, fmt.Errorf("each line must be one JSON object: %w", err)
	}
	in := corpus.Instance{Sentence: corpus.Fields(l.Sentence)}
	in.Record, in.Reference, in.ReferenceRecord = l.Record, corpus.Fields(l.Reference), l.ReferenceRecord
	return in, tidyPairs(in)
}

// Tidy fails unless an instance is one of a dataset's task. It splits its tokens as if
// they had been read from a file.
func Tidy(info corpus.Info, in *corpus.Instance) error {
	in.Reference, in.Sentence = corpus.Fields(in.Reference.String()), corpus.Fields(in.Sentence.String())
	if err := info.CheckControl(in.Control); err != nil {
		return err
	}
	if info.Task == corpus.Describe {
		return tidyPairs(*in)
	}
	err := corpus.CheckLength("sentence to rewrite", len(in.Reference), corpus.MaxTokens, "tokens")
	if err == nil && !info.Unanswered {
		err = corpus.CheckLength("answer", len(in.Sentence), corpus.MaxTokens, "tokens")
	}
	return err
}

func tidyPairs(in corpus.Instance) error {
	if err := tidyPair(in.Record, in.Sentence); err != nil {
		return fmt.Errorf(`in "record" and "sentence": %w`, err)
	}
	if err := tidyPair(in.ReferenceRecord, in.Reference); err != nil {
		return fmt.Errorf(`in "reference_record" and "reference": %w`, err)
	}
	return nil
}

// tidyPair checks a pair, and makes each field of x a token as Fields would.
func tidyPair(x corpus.Record, y corpus.Sentence) error {
	for i := range x {
		for j, field := range [...]*string{&x[i].Type, &x[i].Value, &x[i].Entity} {
			tokens := corpus.Fields(*field)
			if len(tokens) != 1 {
				return fmt.Errorf("the %s of tuple %d is %q, but must be one token, as in city_centre",
					[...]string{"type", "value", "entity"}[j], i+1, *field)
			}
			*field = tokens[0]
		}
	}
	return corpus.CheckPair(x, y)
}

func writeJSONLines(path string, split []corpus.Instance) error {
	if err := whole.Write(path, 0o666, func(w io.Writer) error { return WriteInstances(w, split) }); err != nil {
		return err
	}
	// What cannot be read back is not saved.
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return eachLine(f, filepath.Base(path), maxJSONBytes, func(string) error { return nil })
}
