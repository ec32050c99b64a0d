package corpus

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxJSONBytes limits one split, which JSON makes several times longer than its text.
const maxJSONBytes = 1 << 30

// jsonNames are the files of train, dev and test.
var jsonNames = [3]string{"train.jsonl", "dev.jsonl", "test.jsonl"}

// A jsonLine is an instance as a file holds it.
type jsonLine struct {
	Record          Record `json:"record"`
	Sentence        string `json:"sentence"`
	ReferenceRecord Record `json:"reference_record"`
	Reference       string `json:"reference"`
}

func readJSONLines(path string) ([]Instance, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var split []Instance
	err = eachLine(f, path, maxJSONBytes, func(line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		in, err := parseJSONLine(line)
		split = append(split, in)
		return err
	})
	if err == nil && split == nil {
		err = errEmptySplit(path)
	}
	return split, err
}

func parseJSONLine(line string) (Instance, error) {
	var l jsonLine
	if err := json.Unmarshal([]byte(line), &l); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return Instance{}, fmt.Errorf("%q cannot be a JSON %s; records are lists of objects, and the rest is strings", wrong.Field, wrong.Value)
		}
		return Instance{}, fmt.Errorf("each line must be one JSON object: %w", err)
	}
	in := Instance{Input{Record: l.Record, Reference: Fields(l.Reference), ReferenceRecord: l.ReferenceRecord}, Fields(l.Sentence)}
	if err := tidyPair(in.Record, in.Sentence); err != nil {
		return in, fmt.Errorf(`in "record" and "sentence": %w`, err)
	}
	if err := tidyPair(in.ReferenceRecord, in.Reference); err != nil {
		return in, fmt.Errorf(`in "reference_record" and "reference": %w`, err)
	}
	return in, nil
}

// tidyPair checks a pair, and makes each field of x a token as Fields would.
func tidyPair(x Record, y Sentence) error {
	for i := range x {
		for j, field := range [...]*string{&x[i].Type, &x[i].Value, &x[i].Entity} {
			tokens := Fields(*field)
			if len(tokens) != 1 {
				return fmt.Errorf("the %s of tuple %d is %q, but must be one token, as in city_centre",
					[...]string{"type", "value", "entity"}[j], i+1, *field)
			}
			*field = tokens[0]
		}
	}
	return CheckPair(x, y)
}

// Save writes the splits as JSON Lines that LoadLocal reads. The folder appears
// whole or not at all, and only an empty one is replaced.
func Save(dir string, train, dev, test []Instance) error {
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
	for i, split := range [][]Instance{train, dev, test} {
		if err := writeJSONLines(filepath.Join(draft, jsonNames[i]), split); err != nil {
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

func writeJSONLines(path string, split []Instance) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	size := 0
	for _, in := range split {
		line, err := json.Marshal(jsonLine{in.Record, in.Sentence.String(), in.ReferenceRecord, in.Reference.String()})
		if err != nil {
			return err
		}
		// What could not be read back is not written.
		switch size += len(line); {
		case len(line) >= MaxLineBytes:
			return fmt.Errorf("the instance of %.80q is over the limit of %d KiB of JSON", in.Sentence.String(), MaxLineBytes>>10)
		case size > maxJSONBytes:
			return fmt.Errorf("%s would be over the limit of %d MiB", filepath.Base(path), maxJSONBytes>>20)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return errors.Join(w.Flush(), f.Sync(), f.Close())
}
