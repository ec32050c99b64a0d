package format_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
)

func TestReadSentences(t *testing.T) {
	clean := []corpus.Sentence{{"Café", "b"}, {"c"}}
	for _, c := range []struct {
		name, text string
		want       []corpus.Sentence
	}{
		{"clean", "Café b\nc\n", clean},
		{"no final newline", "Café b\nc", clean},
		{"CRLF", "Café b\r\nc\r\n", clean},
		{"byte-order mark", "\uFEFFCafé b\nc\n", clean},
		{"UTF-16", "\xff\xfeC\x00a\x00f\x00\xe9\x00 \x00b\x00\n\x00c\x00", clean},
		{"carriage return inside", "Café\rb\nc\n", clean},
		{"other white space", " Café\t\u00a0\u2028b \nc\n", clean},
		{"combining accent", "Cafe\u0301 b\nc\n", clean},
		{"empty lines", "\n\nc\n\n", []corpus.Sentence{{}, {}, {"c"}, {}}},
		{"empty file", "", nil},
	} {
		got, err := format.ReadSentences(strings.NewReader(c.text), "f")
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference %s", c.name, err, diff)
		}
	}
}

func TestReadSentencesRefuses(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"f:2: not UTF-8": strings.NewReader("a\nCaf\xe9\n"),
		"f:1: not UTF-8": strings.NewReader("a\x00b\x00"),
		"f:3: the line is over the limit of 256 KiB": strings.NewReader("a\nb\n" + strings.Repeat("c", format.MaxLineBytes+1)),
		"f:1000001: the file is over the limit":      strings.NewReader(strings.Repeat("\n", format.MaxLines+1)),
		"f:2: broken":                                io.MultiReader(strings.NewReader("a line\n"), iotest.ErrReader(errors.New("broken"))),
	} {
		if got, err := format.ReadSentences(r, "f"); got != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %d sentences and error %v, want %q", len(got), err, want)
		}
	}
}

func TestAnySentencesSurviveAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want []corpus.Sentence
		text, ending := "\uFEFF", rapid.SampledFrom([]string{"\n", "\r\n", " \n"}).Draw(t, "ending")
		for _, line := range rapid.SliceOf(rapid.StringMatching(`([^\x00]|\s|e\x{301})*`)).Draw(t, "lines") {
			want = append(want, corpus.Fields(line))
			text += corpus.Fields(line).String() + ending
		}
		got, err := format.ReadSentences(iotest.OneByteReader(strings.NewReader(text)), "f")
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("error %v, difference %s", err, diff)
		}
	})
}
