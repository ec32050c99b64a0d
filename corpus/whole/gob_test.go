package whole

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangedGobIsDamaged(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "file"), strings.Repeat("word ", 20)
	if err := WriteGob(path, want); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"as written":       {written, nil},
		"without checksum": {written[:len(written)-4], nil},
		"changed":          {bytes.Replace(written, []byte("word"), []byte("ward"), 1), Damaged{path}},
		"cut short":        {written[:50], Damaged{path}},
	} {
		if err := os.WriteFile(path, c.content, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadGob[string](path); !errors.Is(err, c.want) || err == nil && got != want {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
}
