// Package folder looks after an output folder as a whole: the states of its runs, and its space.
package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

// A Cleaning deletes files that no result depends on. It never touches the log, the
// reports, a folder that a process holds, or what an unfinished run goes on from.
type Cleaning struct {
	Log *runlog.Log
	// Weights also deletes the models of finished runs, which can then write no more.
	Weights bool
	DryRun  bool
}

// ownFolder matches the folders of runs, of stages, of verifications, and of cleanings
// that were cut short.
var ownFolder = regexp.MustCompile(`^[0-9a-f]{20}(\.verify)?(\.trash)?$`)

// Do returns the number of bytes that it frees.
func (c Cleaning) Do(ctx context.Context) (freed int64, err error) {
	// No job is submitted meanwhile.
	release, err := runlog.Lock(ctx, runlog.WorkDir(c.Log.Dir(), "submission"))
	if err != nil {
		return 0, err
	}
	defer release()
	keep, busy, err := c.needed(ctx)
	if err != nil {
		return 0, err
	}
	folders, err := os.ReadDir(runlog.WorkDir(c.Log.Dir(), ""))
	if err != nil {
		return 0, err
	}
	for _, folder := range folders {
		if folder.IsDir() && ownFolder.MatchString(folder.Name()) && !keep[folder.Name()] {
			n, err := c.removeWork(runlog.WorkDir(c.Log.Dir(), folder.Name()))
			if freed += n; err != nil {
				return freed, err
			}
		}
	}
	if jobs := filepath.Join(c.Log.Dir(), slurm.JobsDir); !busy && runs.Exists(jobs) {
		n, err := c.removeFiles(jobs, slurm.LogFile)
		return freed + n, err
	}
	return freed, nil
}

// needed names the folders to keep, and says whether any job may yet give results.
func (c Cleaning) needed(ctx context.Context) (keep map[string]bool, busy bool, err error) {
	busy = c.Log.Collect(ctx) != nil // The log may have no room for their results.
	runs, runsErr := c.Log.Standings(ctx)
	jobs, jobsErr := c.Log.Jobs(ctx)
	keep = map[string]bool{}
	for _, run := range runs {
		if run.State != runlog.Done {
			keep[run.Work], keep[run.Stage] = true, true
		} else if !c.Weights {
			keep[run.Work] = true
		}
	}
	for _, j := range jobs {
		if slurm.IsQueued(j) {
			keep[j.Work], busy = true, true
		}
	}
	return keep, busy, errors.Join(runsErr, jobsErr)
}

func (c Cleaning) removeWork(dir string) (int64, error) {
	release, err := runlog.TryLock(dir)
	if errors.Is(err, runlog.ErrHeld) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer release()
	if c.DryRun {
		return c.removeFiles(dir)
	}
	// Half a folder must not pass for a whole one.
	if filepath.Ext(dir) != ".trash" {
		if err := errors.Join(os.RemoveAll(dir+".trash"), os.Rename(dir, dir+".trash")); err != nil {
			return 0, err
		}
		dir += ".trash"
	}
	freed, err := c.removeFiles(dir)
	return freed, errors.Join(err, os.RemoveAll(dir))
}

// removeFiles deletes all files below a folder but those of some names, and returns their size.
func (c Cleaning) removeFiles(dir string, spared ...string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains(spared, entry.Name()) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); c.DryRun {
			return nil
		}
		return os.Remove(path)
	})
	return size, err
}
