// Package format reads and writes the files that hold datasets and outputs: lines of
// text, JSON Lines, the authors' parallel files, CSV sheets and word vectors.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/ctrltext/ctrltext/corpus"
)

// Save writes the splits as JSON Lines that ReadFolder reads. The folder appears
// whole or not at all, and only an empty one is replaced.
func Save(dir string, train, dev, test []corpus.Instance) error {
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
	for i, split := range [][]corpus.Instance{train, dev, test} {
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

// ReadFolder reads the splits of a folder of JSON Lines, or of parallel files.
func ReadFolder(dir string) (splits [3][]corpus.Instance, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return splits, cmp.Or(err, fmt.Errorf("%s is a file, but a dataset is a folder; `ctrltext data build` makes one", dir))
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	has := func(name string) bool {
		_, err := os.Stat(in(name))
		return err == nil
	}
	nested := fmt.Sprintf(splitPatterns[0], stems[0])
	switch flat := filepath.Base(nested); {
	case has(jsonName(0)) && (has(nested) || has(flat)):
		return splits, fmt.Errorf("%s has both %s and %s; keep one format in a folder", dir, jsonName(0), flat)
	case has(nested):
		return ReadParallel(readColumn, in)
	case has(flat):
		return ReadParallel(readColumn, func(name string) string { return in(filepath.Base(name)) })
	case !has(jsonName(0)):
		return splits, fmt.Errorf("%s is not a dataset: it has neither %s nor %s", dir, jsonName(0), nested)
	}
	for i := 0; i < len(splits) && err == nil; i++ {
		splits[i], err = readJSONLines(in(jsonName(i)))
	}
	return splits, err
}

func jsonName(split int) string { return corpus.Splits[split] + ".jsonl" }

func errEmptySplit(path string) error {
	return fmt.Errorf("%s:1: the file is empty, but each split needs an instance", path)
}
