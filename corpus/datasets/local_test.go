package datasets_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
)

func tiny() (train, dev, test []corpus.Instance) {
	return []corpus.Instance{
			corpustest.Instance("A: name=A food=Thai", "A serves Thai", "B: name=B", "B is open"),
			corpustest.Instance("B: name=B", "B is open", "A: name=A food=Thai", "A serves Thai"),
		},
		[]corpus.Instance{corpustest.Instance("C: name=C", "C is shut", "B: name=B", "B is open")},
		[]corpus.Instance{corpustest.Instance("D: name=D", "D is new", "B: name=B", "B is open")}
}

func saved(t *testing.T, train, dev, test []corpus.Instance) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mine")
	if err := (format.Folder{Task: corpus.Describe, Splits: [3][]corpus.Instance{train, dev, test}}).Save(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestDeclaredLabelsChangeNoResult(t *testing.T) {
	train, dev, test := tiny()
	dir := saved(t, train, dev, test)
	load := func() *corpus.Dataset {
		source, err := datasets.Folder(dir)
		if err != nil {
			t.Fatal(err)
		}
		d, _ := source.Load(t.Context(), nil)
		return d
	}
	before := load()
	if err := os.WriteFile(filepath.Join(dir, "dataset.json"), []byte(`{"task": "describe", "labels": {"food": "cuisine"}}`), 0o666); err != nil {
		t.Fatal(err)
	}
	after := load()
	if got := after.Labels.On(train[0].Record); got[0].Type != "name" || got[1].Type != "cuisine" || after.Hash != before.Hash {
		t.Errorf("got %v, and the hash %s for %s", got, after.Hash, before.Hash)
	}
}

// parallel writes splits as the authors' files, each in its own folder or all in one.
func parallel(t *testing.T, nested bool, splits ...[]corpus.Instance) string {
	t.Helper()
	dir := t.TempDir()
	for i, split := range splits {
		files := map[string]string{}
		for _, in := range split {
			for stem, x := range map[string]corpus.Record{"x_": in.Record, "x_ref_": in.ReferenceRecord} {
				var types, values, entities string
				for _, tuple := range x {
					types, values, entities = types+tuple.Type+" ", values+tuple.Value+" ", entities+tuple.Entity+" "
				}
				files[stem+"type"] += types + "\n"
				files[stem+"value"] += values + "\n"
				files[stem+"associated"] += entities + "\n"
			}
			files["y_aux"] += in.Sentence.String() + "\n"
			files["y_ref"] += in.Reference.String() + "\n"
		}
		folder := dir
		if nested {
			folder = filepath.Join(dir, []string{"train", "val", "test"}[i])
		}
		for stem, content := range files {
			path := filepath.Join(folder, stem+"."+[]string{"train", "valid", "test"}[i]+".txt")
			if err := errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func edit(t *testing.T, path string, change func(string) string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err := errors.Join(err, os.WriteFile(path, []byte(change(string(content))), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestLocalFormatsAgree(t *testing.T) {
	train, dev, test := tiny()
	want := corpus.New(corpus.Info{}, train, dev, test).Hash
	for dir, file := range map[string]string{
		saved(t, train, dev, test):           "train.jsonl",
		parallel(t, true, train, dev, test):  "train/y_aux.train.txt",
		parallel(t, false, train, dev, test): "x_type.valid.txt",
	} {
		edit(t, filepath.Join(dir, file), func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" })
		if d, err := loadFolder(dir); err != nil || d.Hash != want || d.Title != filepath.Base(dir) {
			t.Errorf("with %s saved on Windows: got %+v, %v", file, d, err)
		}
	}
}

func TestLocalFaults(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"train.jsonl", `{"record":[{"type":"name","value":"B"`, `{"tuples":[{"type":"name","value":"B"`, `train.jsonl:2: in "record" and "sentence": the record is empty`},
		{"dev.jsonl", `"B is open"`, `" "`, `dev.jsonl:1: in "reference_record" and "reference": the sentence is empty`},
		{"dev.jsonl", `"value":"C"`, `"value":"C C"`, `dev.jsonl:1: in "record" and "sentence": the value of tuple 1 is "C C"`},
		{"dev.jsonl", `"value":"C"`, `"value":3`, `value" cannot be a JSON number`},
		{"dev.jsonl", "shut", strings.Repeat("so ", corpus.MaxTokens), "502 tokens, over the limit"},
		{"test.jsonl", "{", "[{", "test.jsonl:1: each line must be one JSON object"},
		{"test.jsonl", "new", "n\xe9w", "test.jsonl:1: not UTF-8"},
		{"y_aux.train.txt", "B is open\n", "", "y_aux.train.txt has 1 lines, but "},
		{"y_aux.test.txt", "D is new", "", "y_aux.test.txt:1: the file is empty"},
		{"x_type.train.txt", "name food", "", "x_type.train.txt:1: the line is empty"},
		{"x_value.train.txt", "B", "B B", "x_value.train.txt:2: 2 tokens, but"},
	} {
		train, dev, test := tiny()
		dir := parallel(t, false, train, dev, test)
		if strings.HasSuffix(c.file, ".jsonl") {
			dir = saved(t, train, dev, test)
		}
		edit(t, filepath.Join(dir, c.file), func(s string) string { return strings.Replace(s, c.old, c.new, 1) })
		if _, err := loadFolder(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	train, dev, _ := tiny()
	for dir, want := range map[string]string{saved(t, train, dev, nil): "test.jsonl:1: the file is empty", t.TempDir(): "is not a dataset"} {
		if _, err := loadFolder(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLeakedAnswersAreReplacedOpenly(t *testing.T) {
	train, dev, test := tiny()
	train[0].ReferenceRecord, train[0].Reference = test[0].Record, test[0].Sentence
	train[1].ReferenceRecord, train[1].Reference = dev[0].Record, dev[0].Sentence
	d, err := loadFolder(saved(t, train, dev, test))
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := tiny()
	want[0].ID, want[1].ID = "train-1", "train-2"
	if diff := cmp.Diff(want, d.Train); diff != "" || !strings.Contains(d.Title, "replaced: 2") || datasets.Measure(d).Repairs[0].Count != 2 {
		t.Errorf("%s, with repairs %v: %s", d.Title, datasets.Measure(d).Repairs, diff)
	}
}

func TestMetricsFollowTheRecords(t *testing.T) {
	for record, want := range map[string]string{
		"A: name=A pts=7 reb=3 team=Gulls": "precision",
		"A: name=A stars=5 food=Thai":      "fidelity",
		"A: pts=7 reb=3":                   "fidelity", // No name for the extractor to find.
	} {
		split := []corpus.Instance{corpustest.Instance(record, "A 7", record, "r")}
		if d, err := loadFolder(saved(t, split, split, split)); err != nil || d.Metrics[0] != want {
			t.Errorf("%s: got %v, %v, want %s", record, d, err, want)
		}
	}
}

func TestSaveKeepsWhatIsThere(t *testing.T) {
	train, dev, test := tiny()
	dir := t.TempDir()
	if err := (format.Folder{Task: corpus.Describe, Splits: [3][]corpus.Instance{train, dev, test}}).Save(dir); err != nil {
		t.Fatalf("an empty folder: %v", err)
	}
	err := format.Folder{Task: corpus.Describe, Splits: [3][]corpus.Instance{dev, dev, dev}}.Save(dir)
	if d, _ := loadFolder(dir); err == nil || len(d.Train) != len(train) {
		t.Errorf("a full folder: got %v", err)
	}
	test[0].Sentence, dir = corpus.Sentence{strings.Repeat("y", format.MaxLineBytes)}, t.TempDir()
	err = format.Folder{Task: corpus.Describe, Splits: [3][]corpus.Instance{train, dev, test}}.Save(filepath.Join(dir, "new"))
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Errorf("an instance too long to read back: got %v, and it left %v", err, left)
	}
}

// Retrieval is checked against a search of every training pair.
func TestRetrieveMeetsTheDifference(t *testing.T) {
	apart := func(a, b corpus.Record) int {
		counts, n := types(a), 0
		for _, t := range b {
			counts[t.Type]--
		}
		for _, c := range counts {
			n += max(c, -c)
		}
		return n
	}
	rapid.Check(t, func(t *rapid.T) {
		var train []corpus.Instance
		for i, record := range rapid.SliceOfN(rapid.StringMatching("([a-d]=[1-3] ){1,4}"), 1, 40).Draw(t, "records") {
			train = append(train, corpustest.Instance(record, fmt.Sprint(i), "", ""))
		}
		difference := rapid.IntRange(0, 3).Draw(t, "difference")
		fits := func(in, c corpus.Instance) bool {
			return !slices.Equal(in.Record, c.Record) && apart(in.Record, c.Record) >= difference
		}
		err := retrieve.References(t.Context(), rand.New(rand.NewPCG(1, 2)), difference, train, train)
		for _, in := range train {
			if !slices.ContainsFunc(train, func(c corpus.Instance) bool { return fits(in, c) }) {
				if !errors.Is(err, retrieve.ErrNoReference) {
					t.Fatalf("%v has no reference, but got %v", in.Record, err)
				}
				return
			}
			if !slices.ContainsFunc(train, func(c corpus.Instance) bool {
				return fits(in, c) && slices.Equal(c.Record, in.ReferenceRecord) && slices.Equal(c.Sentence, in.Reference)
			}) {
				t.Fatalf("%v got %v, with error %v", in.Record, in.ReferenceRecord, err)
			}
		}
	})
}

func TestRetrieveChooses(t *testing.T) {
	var train []corpus.Instance
	for i, record := range []string{"z=1", "a=1 b=1 c=90 d=1", "a=1 b=1 c=11 d=1", "a=1 b=1 c=10", "a=1 b=1 c=12"} {
		train = append(train, corpustest.Instance(record, fmt.Sprint(i), "", ""))
	}
	// Many copies of the query's own record must not crowd out the others.
	train = append(train, slices.Repeat(train[3:4], 200)...)
	for difference, want := range []string{"4", "2", "0"} {
		query := []corpus.Instance{corpustest.Instance("a=1 b=1 c=10", "y", "", "")}
		if err := retrieve.References(t.Context(), rand.New(rand.NewPCG(1, 2)), difference, train, query); err != nil || query[0].Reference.String() != want {
			t.Errorf("difference %d: got %v, %v", difference, query[0].ReferenceRecord, err)
		}
	}
}

func loadFolder(dir string) (*corpus.Dataset, error) {
	source, err := datasets.Folder(dir)
	if err != nil {
		return nil, err
	}
	return source.Load(context.Background(), nil)
}

func TestSuppliedDataIsChecked(t *testing.T) {
	rewrite := func(reference, answer string, control corpus.Control) []corpus.Instance {
		return []corpus.Instance{{Input: corpus.Input{Reference: corpus.Sentence{reference}, Control: control}, Sentence: corpus.Fields(answer)}}
	}
	good := rewrite("two words", "fine", "short")
	for want, test := range map[string][]corpus.Instance{
		"":                                     good,
		"the test split is empty":              nil,
		"test instance 1: the answer is empty": rewrite("a", "", ""),
		`d has no level "long"; choose from short`: rewrite("a", "b", "long"),
	} {
		info := corpus.Info{Name: "d", Task: corpus.Rewrite, Controls: []corpus.Control{"short"}}
		d, err := datasets.Supplied(info, func(context.Context) (_, _, _ []corpus.Instance, _ error) { return good, good, test, nil }).Load(t.Context(), nil)
		if want == "" && (err != nil || len(d.Test[0].Reference) != 2) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDataThatWouldMisleadIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(train, test []corpus.Instance){
		"the values are not found in the text": func(train, _ []corpus.Instance) {
			train[0].Sentence, train[1].Sentence = corpus.Sentence{"AservesThai"}, corpus.Sentence{"Bisopen"}
		},
		"1 of 1 test references are their own answers": func(_, test []corpus.Instance) { test[0].Reference = test[0].Sentence },
	} {
		train, dev, test := tiny()
		spoil(train, test)
		if _, err := loadFolder(saved(t, train, dev, test)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFolderOfTheReleaseKeepsItsOwnKeys(t *testing.T) {
	dir := t.TempDir()
	for _, split := range corpus.Splits {
		const x = `[{"type": "name", "value": "A", "entity": "A"}]`
		line := `{"record": ` + x + `, "sentence": "A is", "reference_record": ` + x + `, "reference": "A was", "level": 2, "answers": 3}`
		if err := os.WriteFile(filepath.Join(dir, split+".jsonl"), []byte(line), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if d, err := loadFolder(dir); err != nil || d.Task != corpus.Describe || d.Written {
		t.Errorf("got %v, %v", d, err)
	}
}
