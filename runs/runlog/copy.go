package runlog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
)

// OpenToShow is [Open] for a command whose changes need not last. A log that may not be
// written is copied, so that it can still be upgraded and told which runs are stale.
func OpenToShow(ctx context.Context, dir string) (*Log, error) {
	const mayWrite = 2
	err := cmp.Or(syscall.Access(filepath.Join(dir, fileName), mayWrite), syscall.Access(dir, mayWrite))
	if !isReadOnly(err) {
		return Open(ctx, dir)
	}
	return openStandIn(ctx, dir)
}

func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func openStandIn(ctx context.Context, dir string) (*Log, error) {
	return openCopy(ctx, dir, func(scratch string) (*Log, error) { return create(ctx, dir, scratch) })
}

// openCopy copies a folder's database to a scratch folder, which lasts until the log is closed.
func openCopy(ctx context.Context, dir string, open func(scratch string) (*Log, error)) (_ *Log, err error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not an output folder: %w", dir, err)
	}
	scratch, err := os.MkdirTemp("", "ctrltext-log-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("reading %s: %w", path, err), os.RemoveAll(scratch))
		}
	}()
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_busy_timeout=60000"}).String())
	if err != nil {
		return nil, err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, filepath.Join(scratch, fileName))
	if err = cmp.Or(err, db.Close()); err != nil {
		return nil, err
	}
	l, err := open(scratch)
	if err != nil {
		return nil, err
	}
	leave := l.leave
	l.leave = func() { leave(); _ = os.RemoveAll(scratch) }
	return l, nil
}
