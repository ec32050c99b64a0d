package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// CopyFiles follows a merge of logs. It brings the models, diaries, judges and shared files that the output folder lacks.
func CopyFiles(out, source string, merged runlog.Merged) error {
	for work, wasUnfinished := range merged.Works {
		from, to := runlog.WorkDir(source, work), runlog.WorkDir(out, work)
		if !ownFolder.MatchString(work) {
			return fmt.Errorf("%s has a run in the folder %q, which is none of ctrltext's", source, work)
		}
		if err := copyFolder(to, from, wasUnfinished); err != nil {
			return err
		}
		if diary, err := os.ReadFile(runs.DiaryOf(from)); err == nil && !runs.Exists(runs.DiaryOf(to)) {
			if err := whole.WriteFile(runs.DiaryOf(to), diary, 0o666); err != nil {
				return err
			}
		}
	}
	if err := copyShared(runs.SharedDir(out), runs.SharedDir(source)); err != nil {
		return err
	}
	judges, err := os.ReadDir(filepath.Join(source, runs.JudgesDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, judge := range judges {
		if from := filepath.Join(source, runs.JudgesDir, judge.Name()); err == nil && runs.IsSealed(from) {
			err = copyFolder(filepath.Join(out, runs.JudgesDir, judge.Name()), from, true)
		}
	}
	return err
}

// copyShared adds files, such as a chat model's replies, and replaces none. Hidden ones are drafts.
func copyShared(to, from string) error {
	if !runs.Exists(from) {
		return nil
	}
	shared := os.DirFS(from)
	return fs.WalkDir(shared, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") || runs.Exists(filepath.Join(to, name)) {
			return err
		}
		content, err := fs.ReadFile(shared, name)
		if err != nil {
			return err
		}
		return whole.WriteFile(filepath.Join(to, name), content, 0o666)
	})
}

// copyFolder replaces only a folder whose work is unfinished.
func copyFolder(to, from string, mayBeUnfinished bool) error {
	release, err := runlog.TryLock(to)
	if errors.Is(err, runlog.ErrHeld) {
		return nil // Its holder is making the same.
	} else if err != nil {
		return err
	}
	defer release()
	if !runs.Exists(from) || runs.IsSealed(to) || runs.Exists(to) && !mayBeUnfinished {
		return nil
	}
	return runs.CopyFolder(to, from)
}
