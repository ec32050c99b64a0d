// Package folder looks after an output folder as a whole: the states of its runs, and its space.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

// A Cleaning deletes files that no result depends on. It never touches the log, the
// reports, a folder that a process holds, or what an unfinished run goes on from.
type Cleaning struct {
	Log *runlog.Log
	// Weights also deletes the models of finished runs, which are then trained again when they are needed.
	Weights bool
	DryRun  bool
	// Tell is called before each deletion.
	Tell func(path, what string, size int64)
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
	contents, err := c.contents(ctx)
	if err != nil {
		return 0, err
	}
	folders, err := os.ReadDir(runlog.WorkDir(c.Log.Dir(), ""))
	if err != nil {
		return 0, err
	}
	for _, folder := range folders {
		if !folder.IsDir() || !ownFolder.MatchString(folder.Name()) || keep[folder.Name()] {
			continue
		}
		dir := runlog.WorkDir(c.Log.Dir(), folder.Name())
		if what, isModel := contents.describe(dir); c.Weights || !isModel {
			n, err := c.removeWork(dir, what)
			if freed += n; err != nil {
				return freed, err
			}
		}
	}
	if jobs := filepath.Join(c.Log.Dir(), slurm.JobsDir); !busy && runs.Exists(jobs) {
		n, err := c.announce(jobs, "the programs and collected results of Slurm jobs", slurm.LogFile)
		if freed += n; err != nil || c.DryRun {
			return freed, err
		}
		return freed, eachFile(jobs, slurm.LogFile, func(path string, _ int64) error { return os.Remove(path) })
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
		if !run.State.HasOutputs() {
			keep[run.Work], keep[run.Stage] = true, true
		}
	}
	for _, j := range jobs {
		if slurm.IsQueued(j) {
			keep[j.Work], busy = true, true
		}
	}
	return keep, busy, errors.Join(runsErr, jobsErr)
}

func (c Cleaning) removeWork(dir, what string) (int64, error) {
	release, err := runlog.TryLock(dir)
	if errors.Is(err, runlog.ErrHeld) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer release()
	size, err := c.announce(dir, what, "")
	if err != nil || c.DryRun {
		return size, err
	}
	// Half a folder must not pass for a whole one.
	if filepath.Ext(dir) != ".trash" {
		if err := errors.Join(os.RemoveAll(dir+".trash"), os.Rename(dir, dir+".trash")); err != nil {
			return 0, err
		}
		dir += ".trash"
	}
	return size, os.RemoveAll(dir)
}

// announce returns the size of a folder's files, but for those of one name, and tells of it if it has any.
func (c Cleaning) announce(dir, what, spared string) (size int64, err error) {
	err = eachFile(dir, spared, func(_ string, n int64) error { size += n; return nil })
	if err == nil && size > 0 {
		c.Tell(dir, what, size)
	}
	return size, err
}

func eachFile(dir, spared string, visit func(path string, size int64) error) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == spared {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(path, info.Size())
	})
}

// contents has the runs of the log, by their folders and by those of their stages.
type contents map[string]runlog.Known

func (c Cleaning) contents(ctx context.Context) (contents, error) {
	known, err := c.Log.Known(ctx, "")
	all := contents{}
	for _, k := range known {
		if all[k.Stage] = k; !all[k.Work].State.HasOutputs() {
			all[k.Work] = k
		}
	}
	return all, err
}

func (all contents) describe(dir string) (what string, isModel bool) {
	name := filepath.Base(dir)
	k, known := all[name]
	run := strings.TrimSpace(k.Dataset + " " + cmp.Or(k.System, "an unlisted run of "+k.Method))
	if k.Seed != nil {
		run += fmt.Sprint(" seed ", *k.Seed)
	}
	switch {
	case !known && filepath.Ext(name) == "" && runs.IsSealed(dir):
		return "what was trained in place of a lost model", true
	case !known:
		return "leftovers", false
	case k.Stage == name:
		return "the pretraining of " + run, false
	case k.State.HasOutputs() || runs.IsSealed(dir):
		return "the model of " + run, true
	}
	return "the checkpoints of " + run, false
}
