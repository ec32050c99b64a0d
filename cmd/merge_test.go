package cmd_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/ctrltext/ctrltext/cmd/internal/folder"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestAMergeAddsRepliesAndReplacesNone(t *testing.T) {
	out, source := t.TempDir(), t.TempDir()
	path := func(dir, name string) string { return filepath.Join(runs.SharedDir(dir), "chat", name) }
	put := func(dir, name, text string) error { return whole.WriteFile(path(dir, name), []byte(text), 0o666) }
	err := cmp.Or(put(out, "both", "ours"), put(source, "both", "theirs"), put(source, "new", "theirs"), put(source, ".draft", "half"),
		folder.CopyFiles(out, source, runlog.Merged{}))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"both": "ours", "new": "theirs", ".draft": ""} {
		if got, _ := os.ReadFile(path(out, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}
