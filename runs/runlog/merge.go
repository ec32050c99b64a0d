package runlog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// A Snapshot is a private copy of another folder's log, in the present schema. A merge
// renames what would clash in it, so that all the rest can simply be added.
type Snapshot struct {
	log *Log
}

// TakeSnapshot only reads the folder. The copy has what its Slurm jobs have left so far.
func TakeSnapshot(ctx context.Context, dir string) (*Snapshot, error) {
	log, err := openCopy(ctx, dir, func(scratch string) (*Log, error) { return Create(ctx, scratch) })
	if err != nil {
		return nil, err
	}
	if err := log.collectFrom(ctx, dir); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	return &Snapshot{log}, nil
}

// collectFrom is [Log.Collect] for jobs whose outboxes are in another folder.
func (l *Log) collectFrom(ctx context.Context, dir string) error {
	jobs, err := l.Jobs(ctx)
	for _, j := range jobs {
		if err == nil && !j.Ended {
			err = (&Log{db: l.db, dir: dir}).collect(ctx, j)
		}
	}
	return cmp.Or(err, l.markAbandoned(ctx))
}

// Close deletes the copy.
func (s *Snapshot) Close() error { return s.log.Close() }

// Merged says what a merge has done.
type Merged struct {
	// These count what is new. Runs are finished ones.
	Runs, Scores, Answers int
	// Conflicts says what differed between the logs, and what became of it.
	Conflicts []string
	// Works names the folders of the other log's finished runs, and says which were unfinished here.
	Works map[string]bool
}

// A merger has the snapshot attached to the log's connection, as "theirs".
type merger struct {
	ours, theirs *Log
	Merged
}

// Merge adds all of a snapshot or nothing, and changes no result that the log has. The snapshot is then spent.
func (l *Log) Merge(ctx context.Context, s *Snapshot) (_ Merged, err error) {
	release, err := l.LockPlans(ctx)
	if err != nil {
		return Merged{}, err
	}
	defer release()
	if _, err := l.db.ExecContext(ctx, `ATTACH ? AS theirs`, filepath.Join(s.log.dir, fileName)); err != nil {
		return Merged{}, err
	}
	defer func() {
		_, detachErr := l.db.ExecContext(context.WithoutCancel(ctx), `DETACH theirs`)
		err = errors.Join(err, detachErr)
	}()
	m := &merger{ours: l, theirs: s.log, Merged: Merged{Works: map[string]bool{}}}
	if err := cmp.Or(m.separateRuns(ctx), m.separateRaters(ctx)); err != nil {
		return Merged{}, err
	}
	joined, err := m.joinExperiments(ctx)
	if err != nil {
		return Merged{}, err
	}
	tables, err := l.column(ctx, `SELECT name FROM theirs.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`)
	if err = cmp.Or(err, m.settleAnswers(ctx), m.count(ctx)); err != nil {
		return Merged{}, err
	}
	return m.Merged, l.transact(ctx, func(b *batch) {
		for _, statement := range slices.Concat(beforeAdding, addStudies, addAnswers) {
			b.exec(statement)
		}
		for _, table := range tables {
			if !slices.Contains(notAdded, table) {
				// With no WHERE, SQLite copies rows in a way that leaves deferred keys unresolved.
				b.exec(fmt.Sprintf(`INSERT OR IGNORE INTO main.%q SELECT * FROM theirs.%[1]q WHERE true`, table))
			}
		}
		for _, e := range joined {
			l.list(b, e)
		}
	})
}

// notAdded lists the tables that belong to one folder, or have statements of their own. Every
// other gains the rows whose keys it lacks, with all their columns.
var notAdded = []string{"goose_db_version", "jobs", "studies", "questions", "answers"}

const (
	newlyDone = `(SELECT id FROM theirs.runs WHERE state = 'done' EXCEPT SELECT id FROM main.runs WHERE state = 'done')`
	scoredBy  = `signature = '' AND (run, metric, version) IN (SELECT run, metric, version FROM `
)

var beforeAdding = []string{
	`PRAGMA defer_foreign_keys = ON`,
	// A finished run replaces an unfinished one, but keeps this folder's paths.
	`UPDATE theirs.runs AS t SET (settings, recipe, inputs) = (o.settings, o.recipe, o.inputs) FROM main.runs o WHERE o.id = t.id AND o.recipe != ''`,
	`DELETE FROM main.curves WHERE work IN ` + newlyDone,
	`DELETE FROM main.runs WHERE id IN ` + newlyDone,
	`UPDATE main.runs AS o SET disputed = t.disputed FROM theirs.runs t WHERE o.id = t.id AND o.disputed = '' AND t.disputed != ''`,
	`DELETE FROM theirs.curves WHERE work IN (SELECT work FROM main.curves UNION SELECT id FROM main.runs WHERE state = 'done')`,
	// A score replaces an error.
	`DELETE FROM main.scorings WHERE ` + scoredBy + `theirs.scores)`,
	`DELETE FROM theirs.scorings WHERE ` + scoredBy + `main.scores)`,
	`UPDATE theirs.judges SET turn = 0`,
	`DELETE FROM theirs.experiments WHERE name IN (SELECT name FROM main.experiments)`,
	// Their files are not this folder's specs.
	`UPDATE theirs.experiments SET spec = '', spec_nearby = '', declared = 'null' WHERE spec LIKE '/%'`,
}

// separateRuns gives an id of its own to each of their runs that has other outputs than ours of the same id.
func (m *merger) separateRuns(ctx context.Context) error {
	var id, method, outputs string
	renamed := map[string]string{}
	err := m.ours.each(ctx, `
		SELECT id, t.method, (SELECT json_group_array(sentence) FROM theirs.outputs WHERE run = id) AS written
		FROM theirs.runs t JOIN main.runs o USING (id)
		WHERE t.state = 'done' AND o.state = 'done' AND written != (SELECT json_group_array(sentence) FROM main.outputs WHERE run = id)`, nil,
		[]any{&id, &method, &outputs}, func() {
			renamed[id] = shortHash(10, id, outputs)
			m.conflict("the run %s of %s has other outputs there; those are kept as the run %s", id, method, renamed[id])
		})
	if err != nil {
		return err
	}
	naming, err := m.theirs.tablesWith(ctx, "run")
	return cmp.Or(err, m.theirs.transact(ctx, func(b *batch) {
		b.exec(`PRAGMA defer_foreign_keys = ON`)
		for id, other := range renamed {
			b.exec(`UPDATE runs SET id = ?2, work = ?2 WHERE id = ?1`, id, other)
			b.exec(`UPDATE curves SET work = ?2 WHERE work = ?1`, id, other)
			b.exec(`UPDATE studies SET samples = replace(samples, ?1, ?2)`, id, other)
			for _, table := range naming {
				b.exec(fmt.Sprintf(`UPDATE %q SET run = ?2 WHERE run = ?1`, table), id, other)
			}
		}
	}))
}

// count goes before the adding.
func (m *merger) count(ctx context.Context) error {
	var (
		work  string
		isNew bool
	)
	return cmp.Or(
		m.ours.each(ctx, `SELECT work, id IN `+newlyDone+` FROM theirs.runs WHERE state = 'done'`, nil, []any{&work, &isNew}, func() {
			if m.Works[work] = m.Works[work] || isNew; isNew {
				m.Runs++
			}
		}),
		m.ours.db.QueryRowContext(ctx, `SELECT
			(SELECT count(*) FROM (SELECT run, signature, name FROM theirs.scores EXCEPT SELECT run, signature, name FROM main.scores)),
			(SELECT count(*) FROM (SELECT question, rater, marks FROM theirs.answers EXCEPT SELECT question, rater, marks FROM main.answers))`).Scan(&m.Scores, &m.Answers))
}

func (m *merger) conflict(format string, args ...any) {
	m.Conflicts = append(m.Conflicts, fmt.Sprintf(format, args...))
}

func (l *Log) tablesWith(ctx context.Context, column string) ([]string, error) {
	return l.column(ctx, `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = ?`, column)
}

// shortHash makes names that are the same at every merge.
func shortHash(bytes int, parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:bytes])
}
