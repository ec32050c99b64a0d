// Package typed turns records and references, as people type them, into the
// inputs of a system that has learnt from some dataset.
package typed

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A Request is an input as text. ReferenceRecord may be empty.
type Request struct{ Record, Reference, ReferenceRecord string }

// ParseLine reads "RECORD | REFERENCE", which may go on with "| REFERENCE RECORD".
func ParseLine(line string) (Request, error) {
	switch parts := strings.Split(line, "|"); len(parts) {
	case 2:
		return Request{Record: parts[0], Reference: parts[1]}, nil
	case 3:
		return Request{parts[0], parts[1], parts[2]}, nil
	}
	return Request{}, errors.New(`expected "RECORD | REFERENCE" or "RECORD | REFERENCE | REFERENCE RECORD"`)
}

// A Reader follows the habits of one dataset's training split.
type Reader struct {
	text.Tokenizer
	schema schema
}

// For returns the reader of a dataset.
func For(data *corpus.Dataset) Reader { return Reader{text.For(data), learnSchema(data.Train)} }

// Input reads a request.
func (r Reader) Input(request Request) (in corpus.Input, err error) {
	if in.Record, err = r.record(request.Record); err != nil {
		return in, fmt.Errorf("in the record: %w", err)
	}
	if strings.TrimSpace(request.ReferenceRecord) != "" {
		if in.ReferenceRecord, err = r.record(request.ReferenceRecord); err != nil {
			return in, fmt.Errorf("in the reference's record: %w", err)
		}
	}
	var values []string
	for _, record := range []corpus.Record{in.Record, in.ReferenceRecord} {
		for _, t := range record {
			values = append(values, t.Value)
		}
	}
	if in.Reference = r.With(values...).Tokens(request.Reference); len(in.Reference) == 0 {
		return in, errors.New("the reference is empty")
	}
	return in, corpus.CheckPair(in.Record, in.Reference)
}
