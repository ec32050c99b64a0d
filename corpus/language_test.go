package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestProseHoldsAQuarterApart(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "\"It isn't line %d,\" he said. Yes. So ( we ) left !\n", i)
	}
	kept, apart := prose([]string{text.String()}, false), prose([]string{text.String()}, true)
	if diff := cmp.Diff([]Sentence{Fields("It isn't line 0 he said"), Fields("So we left")}, kept[:2]); diff != "" {
		t.Error(diff)
	}
	if len(kept)+len(apart) != 20_000 || len(apart) < 4000 || len(apart) > 6000 || slices.ContainsFunc(kept, func(s Sentence) bool { return slices.Equal(s, apart[0]) }) {
		t.Errorf("%d kept and %d apart, the first being %q", len(kept), len(apart), apart[0])
	}
}

func TestReadingTheReleases(t *testing.T) {
	if got := splitLike(Fields(`Ann's (U.S. born), "pal".`), Fields("U.S. born")).String(); got != `Ann 's ( U.S . born ) , " pal " .` {
		t.Errorf("got %s", got)
	}
	if diff := cmp.Diff(map[string]int{"fire": 2}, countSyllables("FIRE 1 F AY1 ER0\nFIRE 2 F AY1 R\n")); diff != "" {
		t.Error(diff)
	}
}

func readVectors(t *testing.T, text string) (*WordVectors, error) {
	path := filepath.Join(t.TempDir(), "v.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadVectors(path)
}

func TestReadVectors(t *testing.T) {
	for _, text := range []string{"kid 1 -2.5\nzoë 0 1e1", "\ufeffKid\t1\t-2.5\r\n\r\nkid 7 7\r\nzoë 0 10\r\n", "2 2\nkid 1 -2.5 \nzoë 0 10 \n"} {
		v, err := readVectors(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(map[string][]float32{"kid": {1, -2.5}, "zoë": {0, 10}}, v.words); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	for text, want := range map[string]string{
		"":             "has no vectors",
		"a 1 2\nb 1":   "v.txt:2: 1 numbers, but the lines before have 2",
		"a 1 NaN":      `v.txt:1: "NaN" is not a number`,
		"a 0,5 1":      `"0,5" is not a number`,
		"a,1,2":        "with spaces between",
		"a \x00\xff\n": "not UTF-8",
	} {
		if _, err := readVectors(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestHashesCoverLevelsLanguageAndVectors(t *testing.T) {
	at := func(level Level) *Dataset { return New(Info{}, nil, []Instance{{Input: Input{Level: level}}}, nil) }
	spoken := at(Mid).withLanguage(&Language{Hash: "a"})
	seen := map[string]bool{}
	for i, d := range []*Dataset{at(""), at(Mid), at(High), spoken, at(Mid).withLanguage(&Language{Hash: "b"}), spoken.WithVectors(&WordVectors{hash: "v"})} {
		if seen[d.Hash] {
			t.Errorf("dataset %d has the hash of another", i)
		}
		seen[d.Hash] = true
	}
}
