package format

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestParseColumnIsFieldsOfEachLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ae\u0301£ \t\r\n\u00a0"))).Draw(t, "text")
		var want []corpus.Sentence
		for line := range strings.Lines(text) {
			want = append(want, corpus.Fields(line))
		}
		got := ParseLines(text)
		for _, line := range got {
			_ = append(line, "must not reach the next line")
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestFilesThatAreNotParallel(t *testing.T) {
	for _, c := range []struct{ stem, text, want string }{
		{"y_aux", "a\n", "y_aux has 1 lines, but x_type has 2"},
		{"y_ref", "a\nb\nc\n", "y_ref has 3 lines, but x_type has 2"},
		{"x_ref_value", "a\nb\n", "x_ref_value:2: 1 tokens, but that line of x_ref_type has 2"},
		{"x_associated", "a b\nb c\n", "x_associated:1: 2 tokens, but that line of x_type has 1"},
	} {
		read := func(stem string) ([]corpus.Sentence, error) {
			if stem == c.stem {
				return ParseLines(c.text), nil
			}
			return ParseLines("a\nb c\n"), nil
		}
		if _, err := ReadParallel(read, func(name string) string { return strings.Split(filepath.Base(name), ".")[0] }); err == nil || err.Error() != c.want {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
}
