// Package format reads and writes the files that hold datasets and outputs: lines of
// text, JSON Lines, the authors' parallel files, CSV sheets and word vectors.
package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
)

// A Folder is what a dataset's folder holds.
type Folder struct {
	Task   corpus.Task          `json:"task"`
	Labels corpus.Labels        `json:"labels,omitempty"`
	Splits [3][]corpus.Instance `json:"-"`
}

// declaration is the file that names a folder's task. Without it, the task is to describe.
const declaration = "dataset.json"

// Save writes JSON Lines that ReadFolder reads. The folder appears whole or not at all,
// and only an empty one is replaced.
func (f Folder) Save(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := errors.Join(CheckVacant(dir), os.MkdirAll(filepath.Dir(dir), 0o777)); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".building-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The scratch folder is private, but one inside it has the user's usual mode.
	draft := filepath.Join(scratch, "dataset")
	if err := os.Mkdir(draft, 0o777); err != nil {
		return err
	}
	if err := whole.Write(filepath.Join(draft, declaration), 0o666, func(w io.Writer) error { return json.NewEncoder(w).Encode(f) }); err != nil {
		return err
	}
	for i, split := range f.Splits {
		if err := writeJSONLines(filepath.Join(draft, jsonName(i)), split); err != nil {
			return err
		}
	}
	// Unlike os.Rename, the system call replaces an empty folder, and no other.
	if err := syscall.Rename(draft, dir); err != nil {
		return fmt.Errorf("saving %s: %w", dir, err)
	}
	return nil
}

// CheckVacant fails unless Save could use the folder: it is empty or does not exist.
func CheckVacant(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; remove it or name another folder", dir)
	case errors.Is(err, os.ErrNotExist):
		return nil
	}
	return err
}

// ReadFolder reads a folder of JSON Lines, or of parallel files.
func ReadFolder(dir string) (f Folder, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return f, cmp.Or(err, fmt.Errorf("%s is a file, but a dataset is a folder; `ctrltext data build` makes one", dir))
	}
	if f, err = readDeclaration(filepath.Join(dir, declaration)); err == nil {
		f.Splits, err = readSplits(dir, f.Task)
	}
	f.Task = cmp.Or(f.Task, corpus.Describe)
	return f, err
}

// readDeclaration gives no task if there is no such file.
func readDeclaration(path string) (f Folder, err error) {
	file, err := ReadFile(path, 1<<20)
	if errors.Is(err, os.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	if json.Unmarshal([]byte(file.Text), &f) != nil || f.Task != corpus.Describe && f.Task != corpus.Rewrite {
		return f, file.ErrorOn(1, errors.New(`expected {"task": "describe"} or {"task": "rewrite"}, and perhaps "labels": {"TYPE": "its plain name"}`))
	}
	return f, nil
}

func readSplits(dir string, declared corpus.Task) (splits [3][]corpus.Instance, err error) {
	in := func(name string) string { return filepath.Join(dir, name) }
	has := func(name string) bool {
		_, err := os.Stat(in(name))
		return err == nil
	}
	nested := fmt.Sprintf(splitPatterns[0], stems[0])
	switch flat := filepath.Base(nested); {
	case has(jsonName(0)) && (has(nested) || has(flat)):
		return splits, fmt.Errorf("%s has both %s and %s; keep one format in a folder", dir, jsonName(0), flat)
	case declared == corpus.Rewrite: // Parallel files hold records.
	case has(nested):
		return ReadParallel(readColumn, in)
	case has(flat):
		return ReadParallel(readColumn, func(name string) string { return in(filepath.Base(name)) })
	case !has(jsonName(0)):
		return splits, fmt.Errorf("%s is not a dataset: it has neither %s nor %s", dir, jsonName(0), nested)
	}
	for i := 0; i < len(splits) && err == nil; i++ {
		splits[i], err = readJSONLines(in(jsonName(i)), declared)
	}
	return splits, err
}

func jsonName(split int) string { return corpus.Splits[split] + ".jsonl" }

func errEmptySplit(path string) error {
	return fmt.Errorf("%s:1: the file is empty, but each split needs an instance", path)
}
