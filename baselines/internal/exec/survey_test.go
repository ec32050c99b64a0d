package exec

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestWhatAProgramIsTakenToRead(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"run.sh":               "exec python3 -m main",
		"main.py":              `from lib.model import say; load("conf.yaml", f"{name}.npy", Path("data") / split)`,
		"lib/model.py":         "open('table.txt')",
		"lib/table.txt":        "",
		"conf.yaml":            "words: vocabulary.txt",
		"vocabulary.txt":       "results.md",
		"small.npy":            "",
		"data/deep/train.csv":  "",
		"tools/plot.py":        "",
		"weights.bin":          "",
		"results.md":           "",
		"paper/table.tex":      "",
		"data/spec.yaml":       "systems: []",
		"data/out/runs.db":     "",
		"data/out/s/index.js":  "",
		"venv/pyvenv.cfg":      "",
		"venv/lib/torch.py":    "",
		"lib/__pycache__/x.py": "",
		".git/hook.sh":         "",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("..", filepath.Join(dir, "data", "deep", "loop")), os.Symlink("nowhere", filepath.Join(dir, "broken.py"))); err != nil {
		t.Fatal(err)
	}
	const read = "conf.yaml data/deep/train.csv lib/model.py lib/table.txt main.py "
	for _, c := range []struct{ command, uses, want string }{
		{"python3 -m main", "", read + "run.sh small.npy tools/plot.py vocabulary.txt"},
		{"python3 -m main", "weights.bin", read + "small.npy vocabulary.txt weights.bin"},
		{"/bin/sh run.sh", "weights.bin", read + "run.sh small.npy vocabulary.txt weights.bin"},
	} {
		_, files, err := (&system{Command: strings.Fields(c.command), Dir: dir, Uses: strings.Fields(c.uses)}).Folder()
		if got := strings.ReplaceAll(strings.Join(slices.Compact(files), " "), dir+"/", ""); got != c.want || err != nil {
			t.Errorf("%s with the files %q: got %s, %v", c.command, c.uses, got, err)
		}
	}
}

func TestAFileThatAProgramChangedCountsOnceTheUserChangesIt(t *testing.T) {
	s := &system{Command: []string{"sh", "main.sh"}, Dir: t.TempDir()}
	write := func(name, content string) {
		path := filepath.Join(s.Dir, name)
		at := time.Unix(int64(len(content)), 0) // The clock may not tick between two writes.
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o666), os.Chtimes(path, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string) {
		t.Helper()
		_, files, err := s.Folder()
		if got := strings.ReplaceAll(strings.Join(files, " "), s.Dir+"/", ""); got != want || err != nil {
			t.Errorf("got %s, want %s: %v", got, want, err)
		}
	}
	write("main.sh", "date | tee old.log new.log")
	write("old.log", "a")
	end := s.noteWrites()
	write("old.log", "ab")
	write("new.log", "ab")
	end()
	expect("main.sh")
	write("old.log", "abc")
	write("new.log", "abc")
	expect("main.sh old.log")
}
