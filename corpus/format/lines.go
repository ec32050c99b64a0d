package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ctrltext/ctrltext/corpus"
)

// The limits of ReadSentences, which bound the memory that a wrong file can take.
const (
	MaxLineBytes = 256 << 10 // An output that loops for 10,000 tokens must still be scored.
	MaxFileBytes = 128 << 20
	MaxLines     = 1_000_000
)

// ReadSentences reads one sentence a line. Only a line feed ends a line, the last
// line needs none, and empty lines keep their places. The text is UTF-8, or UTF-16
// if a byte-order mark says so. Errors call the file by the given name.
func ReadSentences(r io.Reader, name string) ([]corpus.Sentence, error) {
	var sentences []corpus.Sentence
	err := eachLine(r, name, MaxFileBytes, func(line string) error {
		sentences = append(sentences, corpus.Fields(line))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sentences, nil
}

// ReadSentenceFile is [ReadSentences] for a path.
func ReadSentenceFile(path string) ([]corpus.Sentence, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadSentences(file, path)
}

// Decode drops a byte-order mark, and gives UTF-8 if the mark says UTF-16.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// CheckText fails unless s is UTF-8 text.
func CheckText(s string) error {
	if !utf8.ValidString(s) || strings.ContainsRune(s, 0) {
		return errors.New("not UTF-8 text; save the file as UTF-8")
	}
	return nil
}

// eachLine passes each line to use, and adds the file and line to any error.
func eachLine(r io.Reader, name string, maxBytes int, use func(line string) error) error {
	lines := bufio.NewScanner(Decode(r))
	lines.Buffer(nil, MaxLineBytes)
	number := 1
	fail := func(err error) error { return fmt.Errorf("%s:%d: %w", name, number, err) }
	for size := 0; lines.Scan(); number++ {
		line := lines.Text()
		size += len(line)
		switch err := CheckText(line); {
		case err != nil:
			return fail(err)
		case size > maxBytes:
			return fail(fmt.Errorf("the file is over the limit of %d MiB", maxBytes>>20))
		case number > MaxLines:
			return fail(fmt.Errorf("the file is over the limit of %d lines", MaxLines))
		}
		if err := use(line); err != nil {
			return fail(err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fail(fmt.Errorf("the line is over the limit of %d KiB; put one sentence on each line, ended by a line feed", MaxLineBytes>>10))
	case err != nil:
		return fail(err)
	}
	return nil
}
