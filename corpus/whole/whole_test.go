package whole

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := Write(path, 0o666, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, io.ErrUnexpectedEOF) || string(content) != "old" || len(files) != 1 {
		t.Errorf("got %v, the content %.10q and the files %v", err, content, files)
	}
}
