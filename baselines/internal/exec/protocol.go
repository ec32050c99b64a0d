package exec

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
)

// Protocol is the version of the protocol. It rises only for a change that would
// break a program which ignores keys it does not know.
const Protocol = 1

type step string

const (
	fitStep      step = "fit"
	generateStep step = "generate"
)

// A header is the first line that a program reads.
type header struct {
	Protocol int             `json:"protocol"`
	Step     step            `json:"step"`
	Count    int             `json:"count"`
	Seed     uint64          `json:"seed"`
	Dir      string          `json:"dir"`
	Threads  int             `json:"threads"`
	Settings json.RawMessage `json:"settings"`
}

// answers collects what a program writes when it generates.
type answers struct {
	want     int
	progress func(done float64)
	outputs  []format.Output
}

// read stops at the first line that is not a wanted answer.
func (a *answers) read(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, format.MaxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var answer struct {
			ID       json.RawMessage `json:"id"`
			Sentence *string         `json:"sentence"`
		}
		switch {
		case !utf8.Valid(line):
			return fmt.Errorf("line %d of its output is not UTF-8", number)
		case json.Unmarshal(line, &answer) != nil || answer.Sentence == nil:
			return fmt.Errorf(`line %d of its output is %.80q, not {"sentence": "…"}; messages belong on standard error`, number, line)
		case len(a.outputs) == a.want:
			return fmt.Errorf("wrote more than %d outputs for %d inputs", a.want, a.want)
		}
		a.outputs = append(a.outputs, format.Output{Line: number, ID: strings.Trim(string(answer.ID), `"`), Sentence: corpus.Fields(*answer.Sentence)})
		a.progress(float64(len(a.outputs)) / float64(a.want))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d of its output is over the limit of %d KiB", number, format.MaxLineBytes>>10)
	}
	return lines.Err()
}

func (a *answers) complete() error {
	if len(a.outputs) < a.want {
		return fmt.Errorf("wrote %d outputs for %d inputs", len(a.outputs), a.want)
	}
	return nil
}

// For goes by the answers' ids if they are the inputs'. Any others are the program's own.
func (a *answers) For(inputs []corpus.Input) ([]corpus.Sentence, error) {
	if !slices.ContainsFunc(inputs, func(in corpus.Input) bool { return in.ID == a.outputs[0].ID }) {
		for i := range a.outputs {
			a.outputs[i].ID = ""
		}
	}
	return format.Outputs{Name: "its output", List: a.outputs}.For(inputs)
}
