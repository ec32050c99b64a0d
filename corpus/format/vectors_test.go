package format

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
)

func readVectors(t *testing.T, text string) (*corpus.WordVectors, error) {
	path := filepath.Join(t.TempDir(), "v.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadVectors(path)
}

func TestReadVectors(t *testing.T) {
	for _, text := range []string{
		".\u00a0.\u00a0. 3 4\nkid 1 -2.5\n\u0085 5 6\nzoe\u0308 0 10\n",
		"kid 1 -2.5" + strings.Repeat("\n", MaxLines-1) + "zoë 0 10\nrare 3 4\n",
		"kid 1 -2.5\nzoë 0 1e1", "\ufeffKid\t1\t-2.5\r\n\r\nkid 7 7\r\nzoë 0 10\r\n", "2 2\nkid 1 -2.5 \nzoë 0 10 \n",
	} {
		v, err := readVectors(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(map[string][]float32{"kid": {1, -2.5}, "zoë": {0, 10}}, v.Words); diff != "" {
			t.Errorf("%.40q: %s", text, diff)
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
