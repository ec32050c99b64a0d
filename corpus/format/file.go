package format

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// A File is a path and its text.
type File struct{ Path, Text string }

// ErrorAt places an error on the line that holds the byte at offset.
func (f File) ErrorAt(offset int, err error) error {
	return f.ErrorOn(1+strings.Count(f.Text[:min(offset, len(f.Text))], "\n"), err)
}

// ErrorOn places an error on a line.
func (f File) ErrorOn(line int, err error) error { return fmt.Errorf("%s:%d: %w", f.Path, line, err) }

// ReadFile reads a file of at most maxBytes, in UTF-8, or in UTF-16 with a byte-order mark.
func ReadFile(path string, maxBytes int64) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return File{}, err
	}
	var text strings.Builder
	if info.Size() <= maxBytes {
		text.Grow(int(info.Size()))
		if _, err := io.Copy(&text, io.LimitReader(Decode(f), maxBytes+1)); err != nil {
			return File{}, err
		}
	}
	if max(info.Size(), int64(text.Len())) > maxBytes {
		return File{}, fmt.Errorf("%s is over the limit of %d MiB", path, maxBytes>>20)
	}
	number := 1
	for line := range strings.Lines(text.String()) {
		if err := CheckText(line); err != nil {
			return File{}, File{Path: path}.ErrorOn(number, err)
		}
		number++
	}
	return File{path, text.String()}, nil
}
