// Package runlog is the SQLite log of experiments and their results.
package runlog

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const fileName = "runs.db"

// A Log is the database of an output folder. It is safe for concurrent use, also
// by several processes on one host.
type Log struct {
	db    *sql.DB
	dir   string
	leave func()
}

// Open opens the log of an output folder. If there is none, the error is
// [fs.ErrNotExist].
func Open(ctx context.Context, dir string) (*Log, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		return nil, fmt.Errorf("nothing has been run in %s: %w", dir, err)
	}
	return Create(ctx, dir)
}

// Create opens the log of an output folder, and starts one if there is none.
func Create(ctx context.Context, dir string) (*Log, error) { return create(ctx, dir, dir) }

// create keeps the database in home, which is the output folder unless the database is a copy.
func create(ctx context.Context, dir, home string) (*Log, error) {
	path, err := filepath.Abs(filepath.Join(home, fileName))
	if err != nil {
		return nil, err
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	// The rollback journal is kept, since a write-ahead log fails on network file systems.
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_busy_timeout=60000&_foreign_keys=1&_sync=FULL&_txlock=immediate"}
	db, err := sql.Open("sqlite3", address.String())
	if err != nil {
		return nil, err
	}
	l := &Log{db: db, dir: dir}
	if l.leave, err = enter(dir, host); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	// SQLite would deny the group the right to write, whatever the umask.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		_ = file.Close()
	}
	if err = l.migrate(ctx, home); err == nil {
		db.SetMaxOpenConns(1)
		// A full disk must not keep out the commands that show and clean it.
		if err = l.Collect(ctx); IsFull(err) {
			err = nil
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), l.Close())
	}
	return l, nil
}

// IsFull says whether an error comes of a full disk or quota. It goes by the text,
// which is all that is left of the errors of jobs and of other programs.
func IsFull(err error) bool { return err != nil && fullDisk.MatchString(err.Error()) }

var fullDisk = regexp.MustCompile(`(?i)disk is full|no space left on device|quota exceeded`)

// Dir returns the output folder.
func (l *Log) Dir() string { return l.dir }

// Close closes the database.
func (l *Log) Close() error {
	defer l.leave()
	return l.db.Close()
}

func (l *Log) migrate(ctx context.Context, home string) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, l.db, files)
	if err != nil {
		return err
	}
	// A log that is up to date needs no lock.
	var current int64
	_ = l.db.QueryRowContext(ctx, `SELECT max(version_id) FROM goose_db_version`).Scan(&current) // A new log has no such table.
	if sources := provider.ListSources(); current == sources[len(sources)-1].Version {
		return nil
	}
	release, err := Lock(ctx, WorkDir(home, "migration"))
	if err != nil {
		return err
	}
	defer release()
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("written by a newer ctrltext (schema %d, and this one knows %d); upgrade, or choose another output folder", current, known)
	}
	if _, err = provider.Up(ctx); err == nil && current > 0 {
		_, _ = l.db.ExecContext(ctx, `VACUUM`) // This gives back the space of rebuilt tables, if the disk has room to.
	}
	return err
}

// transact commits all that do writes, or nothing. It ignores cancellation, so
// that finished work is kept and an interruption can be recorded.
func (l *Log) transact(ctx context.Context, do func(*batch)) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("writing the log: %w", err)
	}
	b := batch{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}}
	if do(&b); b.err != nil {
		_ = tx.Rollback() // The first error is the one to report.
	} else {
		b.err = tx.Commit()
	}
	if b.err != nil {
		return fmt.Errorf("writing the log: %w", b.err)
	}
	return nil
}

// A batch runs statements in a transaction until one fails.
type batch struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

func (b *batch) exec(query string, args ...any) { b.changes(query, args...) }

// changes runs a statement, and says whether it changed any row.
func (b *batch) changes(query string, args ...any) bool {
	if b.err == nil && b.statements[query] == nil {
		b.statements[query], b.err = b.tx.PrepareContext(b.ctx, query)
	}
	var (
		result sql.Result
		rows   int64
	)
	if b.err == nil {
		result, b.err = b.statements[query].ExecContext(b.ctx, args...)
	}
	if b.err == nil {
		rows, b.err = result.RowsAffected()
	}
	return rows > 0
}

// each scans every row of a query into fields, and calls visit after each.
func (l *Log) each(ctx context.Context, query string, args, fields []any, visit func()) error {
	rows, err := l.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// column returns the values of a query that selects one string.
func (l *Log) column(ctx context.Context, query string, args ...any) ([]string, error) {
	var (
		value  string
		values []string
	)
	err := l.each(ctx, query, args, []any{&value}, func() { values = append(values, value) })
	return values, err
}
