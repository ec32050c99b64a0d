package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
)

// outputsIn reads a file as the answers to three inputs.
func outputsIn(t *testing.T, name, content string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	outputs, err := format.ReadOutputs(path)
	if err != nil {
		return "", err
	}
	sentences, err := outputs.For([]corpus.Input{{ID: "test-1"}, {ID: "test-2"}, {ID: "test-3", Reference: corpus.Sentence{"hi@@"}}})
	return fmt.Sprint(sentences), err
}

func TestOutputsInAnyForm(t *testing.T) {
	for name, content := range map[string]string{
		"lines.txt":    "\"A\", b\n\nhi@@\n",
		"ids.jsonl":    "\ufeff" + `{"id": "test-3", "sentence": "hi@@", "more": 1}` + "\r\n\n" + `{"id": "test-1", "sentence": "\"A\",\nb"}` + "\n" + `{"id": "test-2", "sentence": ""}`,
		"order.JSONL":  `{"sentence": "\"A\", b"}` + "\n" + `{"sentence": ""}` + "\n" + `{"sentence": "hi@@", "id": null}`,
		"ids.csv":      "Our run\r\nSentence;ID\r\n\r\nhi@@;test-3\r\n\"\"\"A\"\", b\";TEST-1\r\n;test-2\r\n",
		"index.csv":    ",prediction\n0,\"\"\"A\"\", b\"\n1,\n2,hi@@\n",
		"unquoted.tsv": "id\tsentence\ntest-2\t\ntest-1\t\"A\", b\ntest-3\thi@@",
	} {
		if got, err := outputsIn(t, name, content); err != nil || got != `["A", b  hi@@]` {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestOutputsThatCannotBeReadAsMeant(t *testing.T) {
	const exported = `{"id": "test-1", "record": [], "reference": "a"}` + "\n"
	for _, c := range [][3]string{
		{"f.txt", "a\nrest@@ aurant\nc", `f.txt:2: "rest@@" has a subword mark`},
		{"f.txt", "▁a\nb\nc", "f.txt:1: \"▁a\" has a subword mark"},
		{"f.txt", "a\nb\nplay ##ing", "f.txt:3: \"##ing\" has a subword mark"},
		{"f.txt", strings.Repeat(`{"sentence": "a"}`+"\n", 3), "this is JSON"},
		{"f.json", "[\"a\",\n\"b\",\n\"c\"]", "this is JSON"},
		{"f.txt", "0,a\n1,b\n2,c", "the lines have ids"},
		{"f.txt", "id\tsentence\ntest-2\ta\ntest-1\tb\ntest-3\tc", "the lines have ids"},
		{"f.txt", strings.Repeat(exported, 3), `the inputs that "data export" wrote`},
		{"f.jsonl", strings.Repeat(exported, 3), `f.jsonl:1: these are the inputs`},
		{"f.txt", "a,test-1\nb,test-2\nc,test-3", "the lines have ids"},
		{"f.txt", "\"a\"\n\"b\"\n\"c\"", "this is JSON"},
		{"f.txt", strings.Repeat("{'sentence': 'a'}\n", 3), "this is JSON"},
		{"f.txt", "a\nb\n<pad> c</s>", "has a subword mark"},
		{"f.csv", "id,sentence,prediction\n", "the column sentence or prediction"},
		{"f.txt", "a\nb\n", "has 2 outputs, but there are 3 inputs"},
		{"f.jsonl", "a\nb\nc", `f.jsonl:1: expected {"id"`},
		{"f.jsonl", `{"sentence": null}`, `f.jsonl:1: expected {"id"`},
		{"f.jsonl", `{"id": 0, "sentence": "a"}`, `f.jsonl:1: the id "0" is none of test-1 to test-3`},
		{"f.csv", "0,a\n1,b\n2,c", "start with the header id,sentence"},
		{"f.csv", "id,sentence\ntest-1,a\ntest-1,b", "f.csv:3: line 2 has the id test-1 too"},
		{"f.csv", "id,sentence\ntest-1,a\ntest-3,b", "the first to lack one is test-2"},
		{"f.csv", "id,sentence\ndev-1,a", `the id "dev-1" is none of`},
	} {
		if _, err := outputsIn(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %q", c[1], err, c[2])
		}
	}
}
