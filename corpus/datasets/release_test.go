package datasets

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
)

// A row is an instance whose records hold a name and a size: "Ann 3".
type row struct{ x, y, xRef, yRef string }

var heldOut = []row{{"Ann 3", "test answer", "Bob 5", "Bob first"}}

// loadRows writes a release with these training rows to a mirror, and loads it.
func loadRows(t *testing.T, train []row, wholeSentences int, repair repairer) *corpus.Dataset {
	t.Helper()
	files := map[string]string{}
	for pattern, rows := range map[string][]row{"train/%s.train.txt": train, "val/%s.valid.txt": heldOut, "test/%s.test.txt": heldOut} {
		owner := func(x string) string { return strings.Repeat(strings.Fields(x)[0]+" ", 2) }
		for _, r := range rows {
			for i, line := range []string{"name size", r.x, owner(r.x), r.y, "name size", r.xRef, owner(r.xRef), r.yRef} {
				files[fmt.Sprintf(pattern, strings.Fields("x_type x_value x_associated y_aux x_ref_type x_ref_value x_ref_associated y_ref")[i])] += line + "\n"
			}
		}
	}
	if wholeSentences > 0 {
		delete(files, "train/y_ref.train.txt")
		files["train/y_aux.train.txt"] = strings.TrimRight(files["train/y_aux.train.txt"], "\n")
	}
	pins := map[string]download.File{}
	mirror, r := t.TempDir(), release{root: "o/r/c/", pin: func(path string) download.File { return pins[path] }, wholeSentences: wholeSentences}
	for name, text := range files {
		path := filepath.Join(mirror, r.root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		pins[r.root+name] = download.File{Path: r.root + name, Size: int64(len(text)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	}
	d, err := r.loader(repair)(t.Context(), corpus.Info{}, &download.Fetcher{Mirror: mirror})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantTrain(t *testing.T, d *corpus.Dataset, want []row, wantCounts []int) {
	t.Helper()
	var got []row
	values := func(x corpus.Record) string { return x[0].Value + " " + x[1].Value }
	for _, in := range d.Train {
		got = append(got, row{values(in.Record), in.Sentence.String(), values(in.ReferenceRecord), in.Reference.String()})
	}
	var counts []int
	for _, r := range Measure(d).Repairs {
		counts = append(counts, r.Count)
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(row{})) + cmp.Diff(wantCounts, counts); diff != "" {
		t.Error(diff)
	}
}

func TestCutOffReleaseIsRebuilt(t *testing.T) {
	d := loadRows(t, []row{
		{"Ann 3", "Ann only", "Bob 5", ""},
		{"Bob 5", "Bob first", "Cy 7", ""}, // its reference is the one cut in half
		{"Bob 5", "Bob second", "Ann 3", ""},
		{"Cy 7", "Cy was cu", "Ann 3", ""},
		{"Di 9", "", "Ann 3", ""},
	}, 3, rebuildReferences)
	wantTrain(t, d, []row{
		{"Ann 3", "Ann only", "Bob 5", "Bob first"},
		{"Bob 5", "Bob second", "Ann 3", "Ann only"},
	}, []int{2, 1, 2})
}

func TestLeakIsClosed(t *testing.T) {
	rows := []row{
		{"Ann 3", "Ann first", "Bob 5", "Bob second"},
		{"Ann 3", "Ann second", "Bob 6", "dev answer"},
		{"Bob 5", "Bob first", "Ann 3", "test answer"},
		{"Bob 5", "Bob second", "Bob 6", "dev answer"},
	}
	leaky, closed := loadRows(t, rows, 0, asReleased), loadRows(t, rows, 0, closeLeak)
	wantTrain(t, leaky, rows, nil)
	wantTrain(t, closed, []row{
		rows[0],
		{"Ann 3", "Ann second", "Bob 5", "Bob first"},
		{"Bob 5", "Bob first", "Ann 3", "Ann first"},
		{"Bob 5", "Bob second", "Ann 3", "Ann first"}, // its own record is nearer, but would need no edit
	}, []int{1, 2})
	if before, after := Measure(leaky).Overlaps[0].Percent(), Measure(closed).Overlaps[0].Percent(); before != 100 || after != 0 {
		t.Errorf("the leak went from %v%% to %v%%", before, after)
	}
}
