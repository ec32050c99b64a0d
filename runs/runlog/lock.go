package runlog

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// WorkDir is the folder of a run or stage within an output folder. No
// experiment's name starts with an underscore.
func WorkDir(out, id string) string { return filepath.Join(out, "_work", id) }

// Lock waits until no one else holds a folder. The operating system releases the
// locks of a process that dies.
func Lock(ctx context.Context, dir string) (release func(), err error) {
	for {
		if release, err = TryLock(dir); !errors.Is(err, ErrHeld) {
			return release, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// ErrHeld means that someone else holds a folder.
var ErrHeld = errors.New("another process is working on it")

// TryLock is [Lock] that returns [ErrHeld] rather than wait.
func TryLock(dir string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(LockFile(dir), flock.SetPermissions(0o666))
	if free, err := lock.TryLock(); !free {
		return nil, cmp.Or(err, ErrHeld)
	}
	return func() { _ = lock.Unlock() }, nil
}

// LockFile names the empty file that stands for a folder's lock.
func LockFile(dir string) string { return dir + ".lock" }

// markAbandoned finds the runs whose process was killed: they say "running",
// but nobody holds their folder.
func (l *Log) markAbandoned(ctx context.Context) error {
	running, err := l.column(ctx, `SELECT work FROM runs WHERE state = 'running'`)
	if err != nil {
		return err
	}
	for _, work := range running {
		release, err := TryLock(WorkDir(l.dir, work))
		if errors.Is(err, ErrHeld) || isReadOnly(err) {
			continue
		} else if err != nil {
			return err
		}
		err = l.transact(ctx, func(b *batch) {
			b.exec(`UPDATE runs SET state = 'interrupted' WHERE work = ? AND state = 'running'`, work)
		})
		release()
		if err != nil {
			return err
		}
	}
	return nil
}
