package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// CopyFiles follows a merge of logs. It brings the models, diaries and judges that the output folder lacks.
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
