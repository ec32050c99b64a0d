package runlog

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"
	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
)

const awkward = `'); DROP TABLE runs; -- "é"`

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func planned() Experiment {
	return Experiment{Name: awkward, Title: "T", Precision: experiments.Float32, Tables: []Table{{
		Dataset: "d", Title: "D", Hash: "h",
		Columns:   []Column{{Name: "recall", Metric: "extractor", Version: 2}},
		Published: []spec.Figure{{System: "x", Mean: 3, SD: new(0.5)}},
		Rows: []Row{{
			System: awkward, Family: "f", Block: "b", Swept: []spec.Setting{{Key: "dim", Value: []byte("7")}},
			Runs: []*Run{
				{ID: "r1", Work: "w1", Method: "m", Version: 3, Settings: []byte(`{"dim":7}`), Seed: new(uint64(5)), Stage: "s"},
				{ID: "r2", Work: "w2", Device: experiments.CUDA, Method: "m", Version: 3, Settings: []byte(`{"dim":7}`), Seed: new(uint64(6))},
			},
		}},
	}}}
}

// newLog returns a log with the planned experiment, whose first run is running.
func newLog(t *testing.T) *Log {
	l, err := Create(t.Context(), filepath.Join(t.TempDir(), "50% of it? #1"))
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	must(t, l.SaveExperiment(t.Context(), planned()), l.Add(t.Context(), Started{Run: "r1", Origin: Origin{}}))
	return l
}

// reopenedState reads the first run's state as another process would.
func reopenedState(t *testing.T, dir string) State {
	l, err := Open(t.Context(), dir)
	must(t, err)
	defer l.Close()
	e, err := l.Experiment(t.Context(), awkward)
	must(t, err)
	return e.Tables[0].Rows[0].Runs[0].State
}

func TestWhatIsSavedIsReadBack(t *testing.T) {
	l, ctx := newLog(t), t.Context()
	judge := Judge{Metric: "extractor", Signature: "sig", Audit: []experiments.Check{{Name: "accuracy", Value: 94}}}
	scoring := Scoring{"r1", "extractor", 2}
	curve := []Point{{FromDev, Overall, 10, 42}}
	verdicts := []experiments.Verdict{
		{Stats: []float64{0.1, 3}, Findings: []experiments.Finding{{Kind: experiments.Stale, Tuple: corpus.Tuple{Value: awkward}}}},
		{Stats: []float64{0, 5}},
	}
	assessment := Assessment{Signature: "sig", Scores: map[string]float64{"recall": 7, "unasked": 1}, Verdicts: verdicts}
	must(t,
		l.Add(ctx, Finished{Run: "r1", Result: Result{Outputs: []corpus.Sentence{{"a"}, {}}, Curves: curve}}),
		l.Add(ctx, Prepared{Judge: judge}),
		l.Add(ctx, Unscored{Scoring: scoring, Cause: "overcome later"}),
		l.Add(ctx, Scored(scoring, assessment)),
		l.Add(ctx, Scored(scoring, assessment)),
		l.Add(ctx, Unscored{Scoring: scoring, Cause: "too late"}),
		l.Add(ctx, Stopped{Run: "r1", State: Failed, Cause: "too late"}),
		l.SaveExperiment(ctx, planned()))

	want := planned()
	want.Tables[0].Judges = []Judge{judge}
	want.Tables[0].Columns[0].Signature = "sig"
	runs := want.Tables[0].Rows[0].Runs
	runs[0].State, runs[0].Scores, runs[0].Dev = Done, map[string]float64{"recall": 7}, curve
	runs[0].IsRead = true
	runs[1].State, runs[1].Scores = Planned, map[string]float64{}
	runs[0].Details, runs[1].Details = map[string]Detail{"recall": {Signature: "sig", Resampled: []float64{}}}, map[string]Detail{}
	got, err := l.Experiment(ctx, awkward)
	must(t, err)
	gotVerdicts, err := l.Verdicts(ctx, scoring)
	must(t, err)
	if diff := cmp.Diff(want, got) + cmp.Diff(verdicts, gotVerdicts); diff != "" {
		t.Error(diff)
	}
}

func TestFullDiskLeavesNothingDone(t *testing.T) {
	l := newLog(t)
	_, err := l.db.Exec(`PRAGMA max_page_count = 1`) // SQLite raises this to the present size.
	must(t, err)
	err = l.Add(t.Context(), Finished{Run: "r1", Result: Result{Outputs: []corpus.Sentence{{"fits"}, {strings.Repeat("x", 1<<16)}}}})
	if err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatalf("got %v", err)
	}
	done, doneErr := l.IsDone(t.Context(), "r1")
	outputs, outputsErr := l.Outputs(t.Context(), "r1")
	if must(t, doneErr, outputsErr); done || len(outputs) > 0 {
		t.Errorf("done is %v, with %d outputs", done, len(outputs))
	}
}

func TestRunIsRunningOnlyWhileItsFolderIsHeld(t *testing.T) {
	l := newLog(t)
	release, err := Lock(t.Context(), WorkDir(l.dir, "w1"))
	must(t, err)
	held := reopenedState(t, l.dir)
	release()
	if free := reopenedState(t, l.dir); held != Running || free != Interrupted {
		t.Errorf("got %s and then %s", held, free)
	}
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	l := newLog(t)
	_, err := l.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	must(t, err)
	before, err := os.ReadFile(filepath.Join(l.dir, fileName))
	must(t, err)
	if _, err := Open(t.Context(), l.dir); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
	after, err := os.ReadFile(filepath.Join(l.dir, fileName))
	if must(t, err); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestParallelStartsMigrateOnce(t *testing.T) {
	dir := t.TempDir()
	if _, err := Open(t.Context(), dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening nothing: got %v", err)
	}
	var group errgroup.Group
	for range 5 {
		group.Go(func() error {
			l, err := Create(t.Context(), dir)
			if err != nil {
				return err
			}
			return errors.Join(l.SaveExperiment(t.Context(), planned()), l.Close())
		})
	}
	must(t, group.Wait())
}

func TestFirstSchemaOpensWhole(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	db, err := sql.Open("sqlite3", filepath.Join(dir, fileName))
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, os.DirFS("migrations"))
	must(t, err)
	_, err = provider.UpTo(ctx, 1)
	must(t, err)
	_, err = db.Exec(`
		INSERT INTO runs (id, method, version, settings, data, precision, stage, state, build) VALUES ('r', 'm', 1, '{}', 'h', '', '', 'done', 'b');
		INSERT INTO experiments VALUES ('e', 'E', 'float32', '', 'null', 'null');
		INSERT INTO experiment_datasets VALUES ('e', 0, 'd', 'D', 0, 'h', 'null', 'null');
		INSERT INTO experiment_runs VALUES ('e', 'd', 0, 's', 's', '', 'null', 0, 'r')`)
	must(t, err, db.Close())

	l, err := Open(ctx, dir)
	must(t, err)
	defer l.Close()
	e, err := l.Experiment(ctx, "e")
	must(t, err)
	want := &Run{
		ID: "r", Work: "r", Method: "m", Version: 1, Settings: []byte("{}"), Device: experiments.CPU, State: Done, Build: "b",
		Scores: map[string]float64{}, Details: map[string]Detail{},
	}
	if diff := cmp.Diff(want, e.Tables[0].Rows[0].Runs[0]); diff != "" {
		t.Error(diff)
	}
}

func TestSecondHostIsRefused(t *testing.T) {
	dir := t.TempDir()
	leave, err := enter(dir, "elsewhere")
	must(t, err)
	defer leave()
	if _, err := Create(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "the host elsewhere has this log open") {
		t.Fatalf("got %v", err)
	}
	marks, err := filepath.Glob(filepath.Join(WorkDir(dir, "hosts"), "*"))
	must(t, err, os.Chtimes(marks[0], time.Time{}, time.Now().Add(-time.Hour))) // as if it had been killed
	l, err := Create(t.Context(), dir)
	must(t, err)
	must(t, l.Close())
}

func TestOutboxIsCollectedOnce(t *testing.T) {
	l, ctx := newLog(t), t.Context()
	must(t, os.Mkdir(filepath.Join(l.dir, "job"), 0o777), l.SaveJobs(ctx, []Job{{Work: "w2", ID: "7_0", Dir: "job"}}))
	attempt := func() *Outbox {
		o, err := OpenOutbox(filepath.Join(l.dir, "job"))
		must(t, err)
		return o
	}
	outputs := []corpus.Sentence{{awkward[:2]}, {}}
	must(t, attempt().Add(ctx, Stopped{Run: "r2", State: Failed, Cause: "diverged", Curves: []Point{{FromSystem, "loss", 1, math.NaN()}}}), l.Collect(ctx))
	must(t, attempt().Add(ctx, Finished{Run: "r2", Result: Result{Outputs: outputs}}), attempt().Add(ctx, Finished{Run: "r2", Result: Result{Outputs: outputs[:1]}}))
	must(t, attempt().End(ctx, "a scoring failed"), l.Collect(ctx), l.Collect(ctx))
	got, outputsErr := l.Outputs(ctx, "r2")
	jobs, jobsErr := l.Jobs(ctx)
	must(t, outputsErr, jobsErr)
	want := Job{Work: "w2", ID: "7_0", Dir: "job", Ended: true, Error: "a scoring failed", collected: 4}
	if diff := cmp.Diff(outputs, got); diff != "" || jobs["w2"] != want {
		t.Errorf("got %+v\n%s", jobs, diff)
	}
}

func TestDocumentedQueriesRun(t *testing.T) {
	l := newLog(t)
	page, err := os.ReadFile("../../docs/log.md")
	must(t, err)
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllSubmatch(page, -1)
	for _, query := range queries {
		_, err := l.db.Exec(string(query[1]))
		must(t, err)
	}
	tables, err := l.column(t.Context(), `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT IN ('goose_db_version', 'sqlite_sequence')`)
	must(t, err)
	for _, table := range tables {
		if !bytes.Contains(page, []byte("| `"+table+"`")) {
			t.Errorf("the page does not list %s", table)
		}
	}
	if len(queries) == 0 {
		t.Error("the page has no queries")
	}
}

// Verdicts reads an assessment's verdicts back.
func (l *Log) Verdicts(ctx context.Context, s Scoring) ([]experiments.Verdict, error) {
	var packedStats, packedFindings []byte
	err := l.db.QueryRowContext(ctx, `SELECT stats, findings FROM scorings WHERE (run, metric, version, error) = (?, ?, ?, '')`,
		s.Run, s.Metric, s.Version).Scan(&packedStats, &packedFindings)
	if err != nil {
		return nil, err
	}
	stats, statsErr := unpack[[]float64](packedStats, nil)
	findings, findingsErr := unpack[[]experiments.Finding](packedFindings, nil)
	verdicts := make([]experiments.Verdict, min(len(stats), len(findings)))
	for i := range verdicts {
		verdicts[i] = experiments.Verdict{Stats: stats[i], Findings: findings[i]}
	}
	return verdicts, errors.Join(statsErr, findingsErr)
}

func TestFilesFollowTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o007))
	l := newLog(t)
	for _, path := range []string{filepath.Join(l.dir, fileName), LockFile(WorkDir(l.dir, "migration"))} {
		info, err := os.Stat(path)
		if must(t, err); info.Mode() != 0o660 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}
