package corpus

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseColumnIsFieldsOfEachLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ae\u0301£ \t\r\n\u00a0"))).Draw(t, "text")
		var want []Sentence
		for line := range strings.Lines(text) {
			want = append(want, Fields(line))
		}
		got := parseColumn("f", text).lines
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
		var columns [len(columnNames)]column
		for i, stem := range columnNames {
			columns[i] = parseColumn(stem, "a\nb c\n")
			if stem == c.stem {
				columns[i] = parseColumn(stem, c.text)
			}
		}
		if _, err := zipInstances(columns); err == nil || err.Error() != c.want {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
}
