// Package typed turns records and references, as people type them, into the
// inputs of a system that has learnt from some dataset.
package typed

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A Request is an input as text. ReferenceRecord may be empty.
type Request struct{ Record, Reference, ReferenceRecord string }

// ParseLine reads "RECORD | REFERENCE", which may go on with "| REFERENCE RECORD".
// Where there are no records, the line is the sentence.
func (r Reader) ParseLine(line string) (Request, error) {
	if !r.records {
		return Request{Reference: line}, nil
	}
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
	schema  schema
	records bool
}

// For returns the reader of a dataset.
func For(data *corpus.Dataset) Reader {
	if data.Task == corpus.Rewrite {
		return Reader{Tokenizer: text.Tokenizer{Convention: text.Rewriting}}
	}
	return Reader{text.For(data).Tokenizer, learnSchema(data.Train), true}
}

// Input reads a request.
func (r Reader) Input(request Request) (in corpus.Input, err error) {
	if !r.records {
		return r.sentence(request.Reference)
	}
	if in.Record, err = r.record(request.Record); err != nil {
		return in, fmt.Errorf("in the record: %w", err)
	}
	if strings.TrimSpace(request.ReferenceRecord) != "" {
		if in.ReferenceRecord, err = r.record(request.ReferenceRecord); err != nil {
			return in, fmt.Errorf("in the reference's record: %w", err)
		}
	}
	values := slices.Concat(in.Record, in.ReferenceRecord).Values()
	if in.Reference = r.With(values...).Tokens(request.Reference); len(in.Reference) == 0 {
		return in, errors.New("the reference is empty")
	}
	return in, corpus.CheckPair(in.Record, in.Reference)
}

// maxSentence is the most tokens that are rewritten as one input.
const maxSentence = 1000

func (r Reader) sentence(typed string) (in corpus.Input, err error) {
	switch in.Reference = r.Tokens(typed); {
	case len(in.Reference) == 0:
		return in, errors.New("the sentence is empty")
	case len(in.Reference) > maxSentence:
		return in, fmt.Errorf("the sentence is over the limit of %d tokens; give --file, with one sentence a line", maxSentence)
	}
	return in, format.CheckText(typed)
}

// Answer writes an output as ordinary text. Where it only replaces words of a sentence,
// the rest stays as it was typed, which splitting and joining would not ensure.
func (r Reader) Answer(reference string, output corpus.Sentence) string {
	input, rest := r.Tokens(reference), corpus.Fields(reference).String()
	if r.records || len(input) != len(output) {
		return r.Plain(output)
	}
	var answer strings.Builder
	for i, token := range input {
		// Tokens may respell marks, so their letters alone lead through the text.
		words := strings.FieldsFunc(token, func(c rune) bool { return !unicode.IsLetter(c) })
		changed := output[i] != token
		if changed && (len(words) != 1 || words[0] != token) {
			return r.Plain(output)
		}
		for _, word := range words {
			var before string
			before, rest, _ = strings.Cut(rest, word)
			if changed {
				word = output[i]
			}
			answer.WriteString(before + word)
		}
	}
	return answer.String() + rest
}
