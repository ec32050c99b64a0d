package runs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/whole"
)

// isSpoilt says whether an error comes of a damaged file in a folder, or of one that
// has gone since the folder was sealed.
func isSpoilt(dir string, err error) bool {
	holds := func(path string) bool { return strings.HasPrefix(path, filepath.Clean(dir)+string(filepath.Separator)) }
	if damaged, ok := errors.AsType[whole.Damaged](err); ok {
		return holds(damaged.Path)
	}
	lost, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(lost, fs.ErrNotExist) && holds(lost.Path) && IsSealed(dir)
}

// discard empties a folder that the caller holds. The seal goes first, so that half a
// folder cannot pass for a whole one.
func discard(dir string, cause error) error {
	note(dir, "starting again: %v", cause)
	if err := os.RemoveAll(filepath.Join(dir, doneMark)); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// mending does the work of a folder that the caller holds, and does it again from
// nothing if it finds the folder spoilt.
func mending(dir string, work func() error) error {
	err := work()
	if !isSpoilt(dir, err) {
		return err
	}
	if err := discard(dir, err); err != nil {
		return err
	}
	return work()
}

// sealedAt tells one building of a folder from the next. It is 0 for a folder that is not done.
func sealedAt(dir string) int64 {
	info, err := os.Stat(filepath.Join(dir, doneMark))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}
