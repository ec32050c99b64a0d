package exec

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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
	scoreStep    step = "score"
)

// A header is the first line that a program reads.
type header struct {
	Protocol int             `json:"protocol"`
	Step     step            `json:"step"`
	Count    int             `json:"count"`
	Dev      int             `json:"dev,omitzero"` // inputs that follow those counted
	Seed     uint64          `json:"seed"`
	Dir      string          `json:"dir"`
	Threads  int             `json:"threads"`
	Settings json.RawMessage `json:"settings"`
}

// share keeps a program's progress within bounds.
func share(done float64) float64 { return min(max(done, 0), 1) }

// A lineReader reads a program's output where every line must be a message.
type lineReader struct {
	scanner *bufio.Scanner
	number  int
}

func newLineReader(output io.Reader) *lineReader {
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, format.MaxLineBytes)
	return &lineReader{scanner: scanner}
}

// next skips blank lines, and returns [io.EOF] after the last.
func (r *lineReader) next() ([]byte, error) {
	for r.number++; r.scanner.Scan(); r.number++ {
		if line := bytes.TrimSpace(r.scanner.Bytes()); !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d of its output is not UTF-8", r.number)
		} else if len(line) > 0 {
			return line, nil
		}
	}
	if errors.Is(r.scanner.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d of its output is over the limit of %d KiB", r.number, format.MaxLineBytes>>10)
	}
	return nil, cmp.Or(r.scanner.Err(), io.EOF)
}

func (r *lineReader) unexpected(line []byte, want string) error {
	return fmt.Errorf("line %d of its output is %.80q, not %s; messages belong on standard error", r.number, line, want)
}

// answers collects what a program writes when it generates.
type answers struct {
	want     int
	progress func(done float64)
	outputs  []format.Output
}

func (a *answers) listen(_ context.Context, output io.Reader, _ io.Writer) error {
	for lines := newLineReader(output); ; {
		var answer struct {
			ID       json.RawMessage `json:"id"`
			Sentence *string         `json:"sentence"`
			Progress json.RawMessage `json:"progress"` // Beside a sentence it is the program's own, of any type.
		}
		line, err := lines.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case json.Unmarshal(line, &answer) != nil || answer.Sentence == nil && answer.Progress == nil:
			return lines.unexpected(line, `{"sentence": "…"}`)
		case answer.Sentence == nil:
			done, err := strconv.ParseFloat(string(answer.Progress), 64)
			if err != nil {
				return lines.unexpected(line, `{"progress": NUMBER}`)
			}
			a.progress(share(done))
			continue
		case len(a.outputs) == a.want:
			return fmt.Errorf("wrote more than %d outputs for %d inputs", a.want, a.want)
		}
		a.outputs = append(a.outputs, format.Output{Line: lines.number, ID: strings.Trim(string(answer.ID), `"`), Sentence: corpus.Fields(*answer.Sentence)})
		a.progress(float64(len(a.outputs)) / float64(a.want))
	}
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
