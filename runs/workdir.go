package runs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ctrltext/ctrltext/corpus/whole"
)

// doneMark lies inside the folder that it vouches for, so both are deleted together.
const doneMark = ".done"

// openFolder creates a folder that the caller holds, or removes the drafts that a
// killed process has left in it.
func openFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return whole.RemoveDrafts(dir)
}

// Exists says whether a path can be reached.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsSealed says whether the work in a folder is done.
func IsSealed(dir string) bool { return Exists(filepath.Join(dir, doneMark)) }

// seal marks a folder as done, once all that it holds has reached the disk.
func seal(dir string) error {
	if err := flush(dir); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, doneMark), nil, 0o666)
}

func flush(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
}

// CopyFolder replaces a folder that the caller holds with a copy, which appears whole or not at all.
func CopyFolder(dir, source string) error {
	draft := dir + ".trash"
	if err := cmp.Or(os.RemoveAll(draft), os.CopyFS(draft, os.DirFS(source)), flush(draft)); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return cmp.Or(os.RemoveAll(dir), os.Rename(draft, dir))
}

// DiaryOf names the file that tells of each attempt at the work in a folder. It
// lies beside the folder, so that it outlasts a cleaning.
func DiaryOf(dir string) string { return dir + ".log" }

// note adds to a diary, if the disk has room. The log has what matters.
func note(dir, format string, args ...any) {
	if file, err := os.OpenFile(DiaryOf(dir), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		fmt.Fprintln(file, time.Now().UTC().Format(time.DateTime), fmt.Sprintf(format, args...))
		_ = file.Close()
	}
}

// SharedDir returns the Env.SharedDir of an output folder's runs.
func SharedDir(out string) string { return filepath.Join(out, "_shared") }

// sharedBeside is [SharedDir], given the folder of one of those runs.
func sharedBeside(dir string) string { return SharedDir(filepath.Dir(filepath.Dir(dir))) }
