package runlog

import (
	"compress/gzip"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
)

func merge(t *testing.T, into, from *Log) Merged {
	t.Helper()
	snapshot, err := TakeSnapshot(t.Context(), from.dir)
	must(t, err)
	merged, err := into.Merge(t.Context(), snapshot)
	must(t, err, snapshot.Close())
	return merged
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func finish(t *testing.T, l *Log, run, sentence string) {
	must(t, l.Add(t.Context(), Finished{run, Result{Outputs: []corpus.Sentence{{sentence}}, Curves: []Point{{FromDev, Overall, 1, 2}}}}))
}

func TestARunWithOtherOutputsIsKeptApart(t *testing.T) {
	ours, theirs := newLog(t), newLog(t)
	finish(t, ours, "r1", "ours")
	finish(t, theirs, "r1", "theirs")
	finish(t, theirs, "r2", "new")
	for _, news := range []int{2, 0} {
		merged := merge(t, ours, theirs)
		equal(t, []int{news, 2}, []int{merged.Runs, len(merged.Conflicts)})
		got, err := ours.column(t.Context(), `
			SELECT sentence FROM experiment_runs e JOIN outputs USING (run) JOIN curves ON work = run ORDER BY experiment, e.position`)
		must(t, err)
		equal(t, []string{"ours", "new", "theirs", "new"}, got)
	}
}

func TestMergedAnswers(t *testing.T) {
	ours, theirs, ctx := newLog(t), newLog(t), t.Context()
	answer := func(l *Log, rater string, mark int) {
		_, err := l.Invite(ctx, awkward, []string{rater})
		must(t, err, l.SaveRatings(ctx, awkward, Ratings{"q": {rater: {mark}}}))
	}
	answer(theirs, "corrects there", 1)
	answer(theirs, "corrects here", 1)
	merge(t, ours, theirs)
	answer(theirs, "corrects there", 2)
	answer(ours, "corrects here", 3)
	for _, rater := range []string{"disagrees", "rater-1"} {
		answer(ours, rater, 4)
		answer(theirs, rater, 5)
	}
	raters, err := theirs.Invite(ctx, awkward, nil)
	must(t, err)
	namesake := "rater-1-" + shortHash(2, raters[3].Token)

	merged := merge(t, ours, theirs)
	equal(t, 2, len(merged.Conflicts))
	want := Ratings{"q": {"corrects there": {2}, "corrects here": {3}, "disagrees": {4}, "rater-1": {4}, namesake: {5}}}
	for _, again := range [][2]*Log{{ours, theirs}, {theirs, ours}, {ours, theirs}} {
		got, err := ours.Ratings(ctx, awkward)
		must(t, err)
		equal(t, want, got)
		merge(t, again[0], again[1])
	}
	kept, err := ours.column(ctx, `SELECT DISTINCT marks FROM answers WHERE rater = 'disagrees' ORDER BY 1`)
	must(t, err)
	equal(t, []string{"[4]", "[5]"}, kept)
}

// A table that is added later is merged by its key, so it needs one, or statements of its own.
func TestEveryTableCanBeMerged(t *testing.T) {
	unkeyed, err := newLog(t).column(t.Context(), `
		SELECT t.name FROM sqlite_schema t WHERE type = 'table' AND name NOT LIKE 'sqlite_%'
		AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk')`)
	must(t, err)
	equal(t, []string{"curves"}, slices.DeleteFunc(unkeyed, func(table string) bool { return slices.Contains(notAdded, table) }))
}

// testdata/released.sql.gz is a log that the first release wrote, with a study and ratings.
func TestTheReleasesLogOpensAndMergesWhole(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	packed, err := os.Open("testdata/released.sql.gz")
	must(t, err)
	defer packed.Close()
	r, err := gzip.NewReader(packed)
	must(t, err)
	statements, err := io.ReadAll(r)
	must(t, err)
	db, err := sql.Open("sqlite3", filepath.Join(dir, fileName))
	must(t, err)
	_, err = db.ExecContext(ctx, string(statements))
	must(t, err)
	released := &Log{db: db, dir: dir}
	// Each query reads all the columns that a table or view had then.
	queries, err := released.column(ctx, `
		SELECT 'SELECT ' || group_concat('quote("' || c.name || '")', ' || ') || ' FROM ' || t.name || ' ORDER BY 1'
		FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type != 'index' AND t.name NOT IN ('goose_db_version', 'sqlite_sequence') AND c.name NOT IN ('study', 'answer')
			AND (t.name, c.name) NOT IN (VALUES ('studies', 'id'), ('answers', 'id'))
		GROUP BY t.name`)
	must(t, err)
	contents := func(l *Log) (rows []string) {
		for _, query := range queries {
			found, err := l.column(ctx, query)
			must(t, err)
			if len(found) == 0 && !strings.Contains(query, "FROM jobs") {
				t.Errorf("nothing for %s", query)
			}
			rows = append(rows, fmt.Sprintf("%x %s", sha256.Sum256(fmt.Append(nil, found)), query))
		}
		return rows
	}
	want := contents(released)

	fresh, err := Create(ctx, t.TempDir())
	must(t, err)
	defer fresh.Close()
	merge(t, fresh, released)
	equal(t, want, contents(fresh))

	// Whoever may only read it upgrades a copy.
	before, _ := os.ReadFile(filepath.Join(dir, fileName))
	standIn, err := openStandIn(ctx, dir)
	must(t, err)
	equal(t, want, contents(standIn))
	after, err := os.ReadFile(filepath.Join(dir, fileName))
	must(t, err, standIn.Close())
	equal(t, true, slices.Equal(before, after) && standIn.Dir() == dir)

	upgraded, err := Open(ctx, dir)
	must(t, err, db.Close())
	defer upgraded.Close()
	equal(t, want, contents(upgraded))
}
