package format

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/corpus/whole"
)

// maxJSONBytes limits one split, which JSON makes several times longer than its text.
const maxJSONBytes = 1 << 30

// A pairs is the part of a line that every dataset folder has.
type pairs struct {
	Record          corpus.Record `json:"record"`
	Reference       string        `json:"reference"`
	ReferenceRecord corpus.Record `json:"reference_record,omitzero"`
	Sentence        string        `json:"sentence,omitzero"`
}

// A line is an instance as a folder that declares its task has it.
type line struct {
	pairs
	Control       corpus.Control `json:"level,omitzero"`
	ReferenceText string         `json:"reference_text,omitzero"`
	Answers       []string       `json:"answers,omitzero"`
}

func lineOf(in corpus.Instance) line {
	return line{pairs{in.Record, in.Reference.String(), in.ReferenceRecord, in.Sentence.String()}, in.Control, in.ReferenceText, in.Answers}
}

// An exported line is an instance as systems get it, with all of it in ordinary text too.
type exported struct {
	ID string `json:"id,omitzero"`
	line
	RecordText          corpus.Record `json:"record_text,omitzero"`
	ReferenceRecordText corpus.Record `json:"reference_record_text,omitzero"`
	// Output is for a metric.
	Output *string `json:"output,omitzero"`
}

func exportOf(in corpus.Instance) exported {
	return exported{ID: in.ID, line: lineOf(in), RecordText: text.Record(in.Record), ReferenceRecordText: text.Record(in.ReferenceRecord)}
}

// Export writes JSON Lines for a system.
func Export(w io.Writer, c text.Convention, instances []corpus.Instance) error {
	return writeLines(w, instances, func(_ int, in corpus.Instance) exported { return exportOf(c.WithText(in)) })
}

// ExportOutputs writes JSON Lines for a metric. The instances and outputs have ordinary text already.
func ExportOutputs(w io.Writer, instances []corpus.Instance, outputs []corpus.Sentence) error {
	return writeLines(w, instances, func(i int, in corpus.Instance) exported {
		e := exportOf(in)
		e.Output = new(outputs[i].String())
		return e
	})
}

func writeLines[L line | exported](w io.Writer, instances []corpus.Instance, of func(int, corpus.Instance) L) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for i, in := range instances {
		if err := encoder.Encode(of(i, in)); err != nil {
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

// readJSONLines reads a split. Where no task is declared, all keys but those of pairs are the user's own.
func readJSONLines(path string, declared corpus.Task) ([]corpus.Instance, error) {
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
		in, err := parseJSONLine(line, declared)
		split = append(split, in)
		return err
	})
	if err == nil && split == nil {
		err = errEmptySplit(path)
	}
	return split, err
}

func parseJSONLine(written string, declared corpus.Task) (in corpus.Instance, err error) {
	var l line
	if declared == "" {
		err = json.Unmarshal([]byte(written), &l.pairs)
	} else {
		err = json.Unmarshal([]byte(written), &l)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return in, fmt.Errorf("%q cannot be a JSON %s; records are lists of objects, answers a list of strings, and the rest is strings",
			strings.TrimPrefix(wrong.Field, "pairs."), wrong.Value)
	} else if err != nil {
		return in, fmt.Errorf("each line must be one JSON object: %w", err)
	}
	in.Record, in.Reference, in.ReferenceRecord, in.Sentence = l.Record, corpus.Fields(l.Reference), l.ReferenceRecord, corpus.Fields(l.Sentence)
	in.Control, in.ReferenceText, in.Answers = l.Control, l.ReferenceText, l.Answers
	return in, check(cmp.Or(declared, corpus.Describe), in)
}

// Tidy fails unless an instance is one of a dataset's task. It splits its tokens as if
// they had been read from a file.
func Tidy(info corpus.Info, in *corpus.Instance) error {
	in.Reference, in.Sentence = corpus.Fields(in.Reference.String()), corpus.Fields(in.Sentence.String())
	if info.Task == corpus.Rewrite && !info.Unanswered && !info.Unpaired && len(in.Sentence) == 0 {
		return errors.New("the answer is empty")
	}
	return cmp.Or(info.CheckControl(in.Control), check(info.Task, *in))
}

func check(task corpus.Task, in corpus.Instance) error {
	switch {
	case task == corpus.Describe:
		return tidyPairs(in)
	case len(in.Record)+len(in.ReferenceRecord) > 0:
		return errors.New("a sentence to rewrite has no record")
	case len(in.Sentence) > 0 || len(in.Answers) > 0:
		if err := corpus.CheckLength("answer", len(in.Sentence), corpus.MaxTokens, "tokens"); err != nil {
			return err
		}
	}
	return corpus.CheckLength("sentence to rewrite", len(in.Reference), corpus.MaxTokens, "tokens")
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
	if err := whole.Write(path, 0o666, func(w io.Writer) error {
		return writeLines(w, split, func(_ int, in corpus.Instance) line { return lineOf(in) })
	}); err != nil {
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
