// Package whole writes files that appear whole or not at all.
package whole

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"
)

// Write makes a file of what fill writes, and its folder if need be. The draft lies
// beside the file, so that a kill leaves nothing elsewhere.
func Write(path string, mode fs.FileMode, fill func(io.Writer) error) (err error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	draft, err := renameio.NewPendingFile(path, renameio.WithPermissions(mode), renameio.WithExistingPermissions(), renameio.WithTempDir(dir))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, draft.Cleanup()) }()
	buffered := bufio.NewWriter(draft)
	if err := errors.Join(fill(buffered), buffered.Flush()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return draft.CloseAtomicallyReplace()
}

// WriteFile is [Write] for content that is ready.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return Write(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// draftName matches a file that renameio has not yet put in its place.
var draftName = regexp.MustCompile(`^\..+\D\d{10,19}$`)

// RemoveDrafts removes what killed processes have left below a folder. Nothing may
// be writing there.
func RemoveDrafts(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && draftName.MatchString(entry.Name()) {
			return os.Remove(path)
		}
		return err
	})
}
