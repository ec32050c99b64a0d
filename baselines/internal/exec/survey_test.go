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

// A project is a program with the script main.sh.
type project struct {
	*system
	t *testing.T
}

func newProject(t *testing.T, script string, uses ...string) project {
	p := project{&system{Command: []string{"sh", "main.sh"}, Dir: t.TempDir(), Uses: uses}, t}
	p.write(script, "main.sh")
	return p
}

func (p project) write(content string, names ...string) {
	for _, name := range names {
		path := filepath.Join(p.Dir, name)
		at := time.Unix(int64(len(content)), 0) // The clock may not tick between two writes.
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666), os.Chtimes(path, at, at)); err != nil {
			p.t.Fatal(err)
		}
	}
}

// during writes files while a step runs.
func (p project) during(content string, names ...string) {
	defer p.noteWrites(generateStep)(true)
	p.write(content, names...)
}

func (p project) expect(want string) {
	p.t.Helper()
	_, files, err := p.Folder()
	if got := strings.ReplaceAll(strings.Join(files, " "), p.Dir+"/", ""); got != want || err != nil {
		p.t.Errorf("got %s, want %s: %v", got, want, err)
	}
}

func TestFilesThatAreFoundAsTheProgramRuns(t *testing.T) {
	for script, want := range map[string]string{
		`os.listdir(".")`:         "main.sh opts.json part-1 words",
		`os.scandir(HERE)`:        "main.sh opts.json part-1 words",
		`for f in *; do`:          "main.sh opts.json part-1 words",
		`os.listdir("elsewhere")`: "main.sh",
		`glob("part-*")`:          "main.sh part-1",
		`open("part-" + str(n))`:  "main.sh part-1",
		`load(open("opts.json"))`: "main.sh opts.json words",
	} {
		p := newProject(t, script)
		p.write(`{"file": "words"}`, "opts.json", "part-1", "words", "notes.md", "run.log", "old/spare")
		p.expect(want)
	}
}

func TestAListedFolderCountsWithoutOutputs(t *testing.T) {
	p := newProject(t, "", ".")
	p.write("a", "weights", "out/runs.db", "out/index.html")
	p.during("a", "lib/calls")
	p.expect("main.sh weights")
}

func TestAFileThatAProgramWroteCountsOnceTheUserChangesIt(t *testing.T) {
	p := newProject(t, "date | tee old.log new.log new.txt")
	p.write("a", "old.log")
	p.during("ab", "old.log", "new.log", "new.txt")
	p.expect("main.sh")
	p.write("abc", "old.log", "new.log", "new.txt")
	p.expect("main.sh new.txt old.log")
}

func TestAnEditWhileAProgramRunsCounts(t *testing.T) {
	p := newProject(t, `cat table.txt | tee -a calls.txt >>copy.txt; open("trace.txt", "a")`)
	p.write("a", "table.txt", "calls.txt", "copy.txt", "trace.txt")
	p.during("ab", "table.txt", "calls.txt", "copy.txt", "trace.txt")
	p.expect("calls.txt main.sh table.txt")
	p.during("abc", "calls.txt")
	p.expect("main.sh table.txt")
	p.during("abcd", "table.txt", "calls.txt")
	p.expect("main.sh table.txt")
}
