package runlog

import (
	"context"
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
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return nil, err
	}
	lock := lockOf(dir)
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func lockOf(dir string) *flock.Flock { return flock.New(dir + ".lock") }

// markAbandoned finds the runs whose process was killed: they say "running",
// but nobody holds their folder.
func (l *Log) markAbandoned(ctx context.Context) error {
	running, err := l.column(ctx, `SELECT work FROM runs WHERE state = 'running'`)
	if err != nil {
		return err
	}
	for _, work := range running {
		lock := lockOf(WorkDir(l.dir, work))
		free, err := lock.TryLock()
		if free {
			err = l.transact(ctx, func(b *batch) {
				b.exec(`UPDATE runs SET state = 'interrupted' WHERE work = ? AND state = 'running'`, work)
			})
			_ = lock.Unlock()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
