package runlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
)

// An Experiment is a planned spec, with its results so far.
type Experiment struct {
	Name, Title string
	Precision   experiments.Precision
	Tables      []Table
	Claims      []spec.Claim
	Caveats     []spec.Caveat
	// Study is nil unless the spec declares one.
	Study *spec.Study
	// Spec is the absolute path of its file, or a shipped spec's name. It may be unknown.
	Spec string
	// Declared lists what the spec asked for, when it was last run as it is written.
	Declared []Place
}

// A Table is the part of an experiment that concerns one dataset.
type Table struct {
	Dataset, Title string
	Task           corpus.Task
	Generated      bool
	Hash           string
	Labels         corpus.Labels
	Columns        []Column
	Rows           []Row
	Published      []spec.Figure
	// Judges lists those that gave the table's scores. The log fills it in.
	Judges []Judge
}

// A Column describes a score.
type Column struct {
	Name          string             `json:"name"`
	Title         string             `json:"title"`
	Summary       string             `json:"summary,omitempty"`
	Aspect        experiments.Aspect `json:"aspect"`
	LowerIsBetter bool               `json:"lower_is_better"`
	Metric        string             `json:"metric"`
	Version       int                `json:"version"`
	NeedsControl  bool               `json:"needs_level,omitempty"`
	// Definition is nil unless the spec has defined the metric. Version then follows the metric's files.
	Definition *spec.Definition `json:"definition,omitempty"`
	// Signature is that of the column's one judge. The log fills it in.
	Signature string `json:"-"`
}

// IsEdited says whether a spec's own metric has changed since the spec was run.
func (c Column) IsEdited() bool { return c.Definition != nil && c.Definition.Version != c.Version }

// In finds the column's metric, as it is now.
func (c Column) In(catalog spec.Catalog) (spec.Column, error) {
	if c.Definition != nil {
		return catalog.Defined(c.Name, *c.Definition)
	}
	return catalog.Column(c.Name)
}

// A Row is a system with its runs, one for each seed.
type Row struct {
	System, Family, Block string
	// Summary says what its method does.
	Summary              string
	Swept                []spec.Setting
	Control              corpus.Control
	NeedsReferenceRecord bool
	// OneDraw marks a single run of a system that may be random.
	OneDraw    bool
	Departures []string
	Runs       []*Run
	// Points, whose runs are on dev, compete for the row. Its own runs are those of the Chosen
	// one on test, and until there is one they only hold its places.
	Points []Row
	Chosen bool
}

// Has says whether a score means anything for the row.
func (r Row) Has(c Column) bool { return !c.NeedsControl || r.Control != "" }

// SaveExperiment replaces the plan of that name. No result is lost.
func (l *Log) SaveExperiment(ctx context.Context, e Experiment) error {
	return l.transact(ctx, func(b *batch) {
		saved := map[string]bool{}
		for _, t := range e.Tables {
			for row := range t.listed {
				for _, r := range row.Runs {
					b.exec(`INSERT INTO runs (id, method, version, settings, data, seed, precision, stage, work, level, device, recipe, kernel, inputs, on_dev)
						VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
						SET (settings, recipe, kernel, inputs) = (excluded.settings, excluded.recipe, excluded.kernel, excluded.inputs)`,
						r.ID, r.Method, r.Version, string(r.Settings), t.Hash, r.Seed, r.Precision, r.Stage, r.Work, row.Control, r.Device, r.Recipe, r.Kernel, r.Inputs.ID, r.OnDev)
					if r.Inputs.Files != nil && !saved[r.Inputs.ID] {
						saved[r.Inputs.ID] = true
						b.exec(`REPLACE INTO inputs VALUES (?, ?)`, r.Inputs.ID, asJSON(&r.Inputs.Files))
					}
				}
			}
		}
		l.list(b, e)
	})
}

// list writes an experiment whose runs are stored.
func (l *Log) list(b *batch, e Experiment) {
	b.exec(`DELETE FROM experiments WHERE name = ?`, e.Name)
	b.exec(`INSERT INTO experiments VALUES (?, ?, ?, datetime(), ?, ?, ?, ?, ?, ?)`,
		e.Name, e.Title, e.Precision, asJSON(&e.Claims), asJSON(&e.Caveats), asJSON(&e.Study), e.Spec, l.nearby(e.Spec), asJSON(&e.Declared))
	for i, t := range e.Tables {
		b.exec(`INSERT INTO experiment_datasets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			e.Name, i, t.Dataset, t.Title, t.Generated, t.Hash, asJSON(&t.Columns), asJSON(&t.Published), t.Task, asJSON(&t.Labels))
		position := 0
		for row, pointOf := range t.listed {
			for _, r := range row.Runs {
				b.exec(`INSERT INTO experiment_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
					e.Name, t.Dataset, position, row.System, row.Family, row.Block, asJSON(&row.Swept), row.NeedsReferenceRecord, r.ID, asJSON(&row.Departures),
					pointOf, row.Chosen, row.OneDraw, row.Summary)
				position++
			}
		}
	}
}

// LockPlans is held from reading an experiment to saving what is made of it.
func (l *Log) LockPlans(ctx context.Context) (release func(), err error) {
	return Lock(ctx, WorkDir(l.dir, "plans"))
}

// Experiments lists the names of the logged experiments.
func (l *Log) Experiments(ctx context.Context) ([]string, error) {
	return l.column(ctx, `SELECT name FROM experiments ORDER BY name`)
}

// Lacks returns the error for a name that no experiment has.
func (l *Log) Lacks(ctx context.Context, name string) error {
	names, err := l.Experiments(ctx)
	return cmp.Or(err, fmt.Errorf("no experiment %q in %s, which has: %s", name, l.dir, strings.Join(names, ", ")))
}

// Experiment reads an experiment and its results.
func (l *Log) Experiment(ctx context.Context, name string) (Experiment, error) {
	e, err := l.read(ctx, name, tableReader.rows, tableReader.scores, tableReader.failures, tableReader.judges, tableReader.dev)
	if err == nil && len(e.Tables) == 0 {
		err = l.Lacks(ctx, name)
	}
	return e, err
}

// Outline reads an experiment without its results. It has no tables if there is none of that name.
func (l *Log) Outline(ctx context.Context, name string) (Experiment, error) {
	return l.read(ctx, name, tableReader.rows)
}

func (l *Log) read(ctx context.Context, name string, parts ...func(tableReader, context.Context) error) (Experiment, error) {
	e := Experiment{Name: name}
	var t Table
	err := l.each(ctx, `
		SELECT e.title, e.precision, e.claims, e.caveats, e.study, e.spec, e.declared,
			d.dataset, d.title, d.generated, d.data, d.columns, d.published, d.task, d.labels
		FROM experiments e JOIN experiment_datasets d ON d.experiment = e.name
		WHERE e.name = ? ORDER BY d.position`, []any{name},
		[]any{
			&e.Title, &e.Precision, asJSON(&e.Claims), asJSON(&e.Caveats), asJSON(&e.Study), &e.Spec, asJSON(&e.Declared),
			&t.Dataset, &t.Title, &t.Generated, &t.Hash, asJSON(&t.Columns), asJSON(&t.Published), &t.Task, asJSON(&t.Labels),
		},
		func() { e.Tables = append(e.Tables, t) })
	for i := range e.Tables {
		r := tableReader{log: l, table: &e.Tables[i], key: []any{name, e.Tables[i].Dataset}, runs: map[string]*Run{}}
		for _, read := range parts {
			if err == nil {
				err = read(r, ctx)
			}
		}
	}
	return e, err
}

// A tableReader fills in a table, with one query for each kind of result.
type tableReader struct {
	log   *Log
	table *Table
	key   []any // the experiment and the dataset
	runs  map[string]*Run
}

// ofTable is the condition on a run that key completes.
const ofTable = ` IN (SELECT run FROM experiment_runs WHERE experiment = ? AND dataset = ?)`

func (r tableReader) rows(ctx context.Context) error {
	var (
		row            Row
		run            Run
		pointOf, cause string
	)
	return r.log.each(ctx, `
		SELECT system, family, block, swept, needs_reference_record, departures, point_of, chosen, one_draw, summary, error, `+runColumns+`
		FROM experiment_runs JOIN runs ON id = run
		WHERE experiment = ? AND dataset = ? ORDER BY position`, r.key,
		append([]any{&row.System, &row.Family, &row.Block, asJSON(&row.Swept), &row.NeedsReferenceRecord, asJSON(&row.Departures), &pointOf, &row.Chosen, &row.OneDraw, &row.Summary, &cause}, run.fields()...),
		func() {
			if r.runs[run.ID] == nil {
				r.runs[run.ID] = new(run)
				r.runs[run.ID].Scores, r.runs[run.ID].Details = map[string]float64{}, map[string]Detail{}
				if run.State == Failed {
					r.runs[run.ID].Errors = []string{cause}
				}
			}
			rows := &r.table.Rows
			if pointOf != "" {
				rows = &(*rows)[len(*rows)-1].Points
			}
			if len(*rows) == 0 || (*rows)[len(*rows)-1].System != row.System {
				row.Control = run.Control
				*rows = append(*rows, row)
			}
			last := &(*rows)[len(*rows)-1]
			last.Runs = append(last.Runs, r.runs[run.ID])
		})
}

// run returns a run of the table. If another process has changed the plan since
// the rows were read, the results of its new runs are dropped.
func (r tableReader) run(id string) *Run {
	if run := r.runs[id]; run != nil {
		return run
	}
	return &Run{Scores: map[string]float64{}, Details: map[string]Detail{}}
}

func (r tableReader) scores(ctx context.Context) error {
	var (
		id, name string
		value    float64
		d        Detail
	)
	return r.log.each(ctx, `SELECT run, score, value, signature, resampled, slices FROM detailed_results WHERE experiment = ? AND dataset = ?`, r.key,
		[]any{&id, &name, &value, &d.Signature, asFloats(&d.Resampled), asJSON(&d.Slices)},
		func() {
			r.run(id).Scores[name], r.run(id).Details[name] = value, d
			if i := slices.IndexFunc(r.table.Columns, func(c Column) bool { return c.Name == name }); i >= 0 {
				r.table.Columns[i].Signature = d.Signature
			}
		})
}

func (r tableReader) failures(ctx context.Context) error {
	var (
		s     Scoring
		cause string
	)
	return r.log.each(ctx, `SELECT run, metric, version, error FROM scorings WHERE error != '' AND run`+ofTable, r.key,
		[]any{&s.Run, &s.Metric, &s.Version, &cause},
		func() {
			if !slices.ContainsFunc(r.table.Columns, func(c Column) bool { return c.Metric == s.Metric && c.Version == s.Version }) {
				return
			}
			run := r.run(s.Run)
			if lack, ok := strings.CutPrefix(cause, Unavailable); ok {
				run.Lacks = append(run.Lacks, Lack{s.Metric, lack})
			} else {
				run.Errors = append(run.Errors, s.Metric+": "+cause)
			}
		})
}

func (r tableReader) judges(ctx context.Context) error {
	var j Judge
	return r.log.each(ctx, `
		SELECT metric, signature, audit, probes FROM judges
		WHERE signature IN (SELECT signature FROM results WHERE experiment = ? AND dataset = ?) ORDER BY signature`, r.key,
		[]any{&j.Metric, &j.Signature, asJSON(&j.Audit), asJSON(&j.Probes)}, func() { r.table.Judges = append(r.table.Judges, j) })
}

func (r tableReader) dev(ctx context.Context) error {
	var id string
	p := Point{Source: FromDev}
	return r.log.each(ctx, `SELECT work, name, step, value FROM curves WHERE work`+ofTable+` AND source = ? ORDER BY rowid`,
		slices.Concat(r.key, []any{p.Source}), []any{&id, &p.Curve, &p.Update, &p.Value},
		func() {
			if run := r.run(id); run.State == Done && p.Curve == Overall {
				run.Dev = append(run.Dev, p)
			} else if run.State == Done {
				run.DevParts = append(run.DevParts, p)
			}
		})
}
