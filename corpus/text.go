package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// The limits of ReadSentences, which bound the memory that a wrong file can take.
const (
	MaxLineBytes = 64 << 10
	MaxFileBytes = 128 << 20
	MaxLines     = 1_000_000
)

// Fields splits a line at white space of any kind, line feeds included. Tokens
// are in Unicode's composed form (NFC), so that equal text gives equal tokens.
func Fields(line string) Sentence { return strings.Fields(norm.NFC.String(line)) }

// ReadSentences reads one sentence a line. Only a line feed ends a line, the last
// line needs none, and empty lines keep their places. The text is UTF-8, or UTF-16
// if a byte-order mark says so. Errors call the file by the given name.
func ReadSentences(r io.Reader, name string) ([]Sentence, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, MaxLineBytes)
	var sentences []Sentence
	fail := func(err error) ([]Sentence, error) {
		return nil, fmt.Errorf("%s:%d: %w", name, len(sentences)+1, err)
	}
	for size := 0; lines.Scan(); {
		line := lines.Text()
		size += len(line)
		switch {
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			return fail(errors.New("not UTF-8 text; save the file as UTF-8"))
		case size > MaxFileBytes:
			return fail(fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20))
		case len(sentences) == MaxLines:
			return fail(fmt.Errorf("the file is over the limit of %d lines", MaxLines))
		}
		sentences = append(sentences, Fields(line))
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fail(fmt.Errorf("the line is over the limit of %d KiB; put one sentence on each line, ended by a line feed", MaxLineBytes>>10))
	case err != nil:
		return fail(err)
	}
	return sentences, nil
}

// IsNumber reports whether a token is all digits, as the datasets write numbers.
func IsNumber(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r < '0' || r > '9' })
}
