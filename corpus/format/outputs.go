package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// An Output is a sentence as a system wrote it, with the id of its input if it gave one.
type Output struct {
	Line     int
	ID       string
	Sentence corpus.Sentence
}

// Outputs are those of one file.
type Outputs struct {
	Name string
	List []Output
}

// ReadOutputs reads JSON Lines, a sheet or one sentence a line, as the path's extension says.
func ReadOutputs(path string) (Outputs, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv":
		return readOutputSheet(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return Outputs{}, err
	}
	defer file.Close()
	if strings.EqualFold(filepath.Ext(path), ".jsonl") {
		return readOutputJSON(file, path)
	}
	return ReadOutputLines(file, path)
}

// ReadOutputLines reads one sentence a line.
func ReadOutputLines(r io.Reader, name string) (Outputs, error) {
	sentences, err := ReadSentences(r, name)
	o := Outputs{name, make([]Output, len(sentences))}
	for i, s := range sentences {
		o.List[i] = Output{Line: i + 1, Sentence: s}
	}
	if err != nil {
		return o, err
	}
	return o, o.checkPlain()
}

var errExported = errors.New(`these are the inputs that "data export" wrote, and no outputs; write {"id": …, "sentence": …} for each`)

// A jsonOutput is a line of outputs, or else of the inputs that were exported.
type jsonOutput struct {
	ID        json.RawMessage `json:"id"`
	Sentence  *string         `json:"sentence"`
	Reference json.RawMessage `json:"reference"`
}

func (j jsonOutput) isInput() bool { return j.Sentence == nil && j.Reference != nil }

func readOutputJSON(r io.Reader, name string) (Outputs, error) {
	o, number := Outputs{Name: name}, 0
	err := eachLine(r, name, MaxFileBytes, func(line string) error {
		var j jsonOutput
		switch number++; {
		case strings.TrimSpace(line) == "":
			return nil
		case json.Unmarshal([]byte(line), &j) == nil && j.isInput():
			return errExported
		case j.Sentence == nil || !json.Valid([]byte(line)):
			return fmt.Errorf(`expected {"id": "test-1", "sentence": "…"} on each line, not %.80q`, line)
		}
		var id string
		if j.ID != nil && json.Unmarshal(j.ID, &id) != nil {
			id = string(j.ID) // for the error that names it
		}
		o.List = append(o.List, Output{number, id, corpus.Fields(*j.Sentence)})
		return nil
	})
	return o, err
}

var sentenceColumns = []string{"sentence", "output", "prediction", "text"}

func readOutputSheet(path string) (Outputs, error) {
	o := Outputs{Name: path}
	f, err := ReadFile(path, MaxFileBytes)
	if err != nil {
		return o, err
	}
	s, err := FindSheet(f, sentenceColumns, `start with the header id,sentence, and take the ids from "data export"`, sentenceColumns...)
	if err != nil {
		return o, err
	}
	id, sentence := s.Column("id"), s.Column(sentenceColumns...)
	if candidates := slices.DeleteFunc(slices.Clone(sentenceColumns), func(name string) bool { return s.Column(name) < 0 }); len(candidates) > 1 {
		return o, f.ErrorOn(s.Line, fmt.Errorf("the outputs could be in the column %s; rename all but theirs", strings.Join(candidates, " or ")))
	}
	err = s.EachRow(func(line int, cells []string) error {
		if len(cells[sentence]) > MaxLineBytes {
			return fmt.Errorf("the sentence is over the limit of %d KiB; is a quote left open?", MaxLineBytes>>10)
		}
		if o.List = append(o.List, Output{Line: line, Sentence: corpus.Fields(cells[sentence])}); id >= 0 {
			o.List[len(o.List)-1].ID = cells[id]
		}
		return nil
	})
	return o, err
}

func (o Outputs) errorOn(line int, err error) error { return File{Path: o.Name}.ErrorOn(line, err) }

// For returns the sentence that answers each input: by their ids, or if there are none in order.
func (o Outputs) For(inputs []corpus.Input) ([]corpus.Sentence, error) {
	arranged, err := o.arrange(inputs)
	if err != nil {
		return nil, err
	}
	sentences := make([]corpus.Sentence, len(inputs))
	for i, output := range arranged {
		if err := text.CheckWords(inputs[i], output.Sentence); err != nil {
			return nil, o.errorOn(output.Line, err)
		}
		sentences[i] = output.Sentence
	}
	return sentences, nil
}

func (o Outputs) arrange(inputs []corpus.Input) ([]Output, error) {
	span := inputs[0].ID + " to " + inputs[len(inputs)-1].ID
	if !slices.ContainsFunc(o.List, func(output Output) bool { return output.ID != "" }) {
		if len(o.List) != len(inputs) {
			return nil, fmt.Errorf("%s has %d outputs, but there are %d inputs, %s; in plain text only a line feed ends a line, and an empty line counts, while a sheet's empty output needs an id",
				o.Name, len(o.List), len(inputs), span)
		}
		return o.List, nil
	}
	places := make(map[string]int, len(inputs))
	for i, in := range inputs {
		places[in.ID] = i
	}
	arranged := make([]Output, len(inputs))
	for _, output := range o.List {
		switch i, known := places[strings.ToLower(strings.TrimSpace(output.ID))]; {
		case !known:
			return nil, o.errorOn(output.Line, fmt.Errorf(`the id %.40q is none of %s, which "data export" gives`, output.ID, span))
		case arranged[i].Line > 0:
			return nil, o.errorOn(output.Line, fmt.Errorf("line %d has the id %s too", arranged[i].Line, output.ID))
		default:
			arranged[i] = output
		}
	}
	if i := slices.IndexFunc(arranged, func(output Output) bool { return output.Line == 0 }); i >= 0 {
		return nil, fmt.Errorf("%s has %d outputs, but there are %d inputs; the first to lack one is %s", o.Name, len(o.List), len(inputs), inputs[i].ID)
	}
	return arranged, nil
}
