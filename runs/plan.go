// Package runs plans a spec's work, and does what the log does not have yet.
//
// A [Plan] names every run by its identity. [Plan.Pending] turns the missing
// results into tasks, and a [Local] executor spreads them over the cores.
package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Plan is a spec's datasets × systems × seeds, for one machine.
type Plan struct {
	Precision experiments.Precision

	spec    *experiments.Spec
	machine Machine
	tables  []*table
	hashes  map[string]string // of lists of files, which the runs of a sweep share
}

// A table is the part of a plan that concerns one dataset.
type table struct {
	data      *corpus.Dataset
	size      func() experiments.Size
	columns   []experiments.Column
	selecting []experiments.Column
	rows      []row
}

type row struct {
	entry experiments.Entry
	runs  []*run
}

type run struct {
	identity
	id    string
	work  string // names the folder
	entry experiments.Entry
	table *table
	stage *stage // or nil
}

type stage struct {
	identity
	id   string
	work experiments.Stage
}

// NewPlan plans a spec on its loaded datasets.
func NewPlan(spec *experiments.Spec, catalog experiments.Catalog, datasets []*corpus.Dataset, machine Machine) (*Plan, error) {
	precision, err := machine.kernelFor(true).settle(spec.Precision)
	if err != nil {
		return nil, err
	}
	p := &Plan{Precision: precision, spec: spec, machine: machine, hashes: map[string]string{}}
	for _, data := range datasets {
		t := &table{
			data:      data,
			size:      sync.OnceValue(func() experiments.Size { return SizeOf(data) }),
			columns:   spec.Columns,
			selecting: catalog.Selecting(data.Info),
		}
		if len(t.columns) == 0 {
			t.columns = catalog.Usual(data.Info)
		}
		if len(t.columns) == 0 {
			return nil, fmt.Errorf(`this program has none of the usual metrics of %s; give the spec "metrics"`, data.Name)
		}
		for _, entry := range slices.Concat([]experiments.Entry{human}, spec.Systems) {
			if !entry.RunsOn(data.Name) || entry.Name == experiments.Human && data.Unanswered {
				continue
			}
			runs, err := p.runsOf(entry, t)
			if err != nil {
				return nil, fmt.Errorf("system %s: %w", entry.Name, err)
			}
			t.rows = append(t.rows, row{entry, runs})
		}
		p.tables = append(p.tables, t)
	}
	return p, nil
}

// runsOf returns a run for each seed, or just one if the method is deterministic.
func (p *Plan) runsOf(entry experiments.Entry, t *table) ([]*run, error) {
	base := identity{Kind: entry.Method.Name, Version: entry.Method.Version, Settings: entry.Settings, Data: t.data.Hash, Level: entry.Level}
	kernel := p.machine.kernelFor(entry.Method.Accelerated)
	if !entry.Method.Deterministic || kernel == gpuKernel {
		base.Kernel = kernel.Name
	}
	if entry.Method.UsesDev() {
		base.Selection = selection(t.selecting)
	}
	var runs []*run
	for _, seed := range p.spec.Seeds {
		r := &run{identity: base, entry: entry, table: t}
		if !entry.Method.Deterministic {
			precision, err := kernel.settle(p.spec.Precision)
			if err != nil {
				return nil, err
			}
			r.Seed, r.Precision = &seed, precision
		}
		if err := p.hashFiles(r, seed); err != nil {
			return nil, err
		}
		r.id, r.work = r.identity.id(), r.training().id()
		if err := r.planStage(); err != nil {
			return nil, err
		}
		if runs = append(runs, r); entry.Method.Deterministic {
			break
		}
	}
	return runs, nil
}

func (p *Plan) hashFiles(r *run, seed uint64) error {
	user, ok := r.system().(experiments.FileUser)
	if !ok {
		return nil
	}
	files, err := user.Files(r.table.data.Name, seed)
	key := strings.Join(files, "\x00")
	if err == nil && p.hashes[key] == "" {
		p.hashes[key], err = experiments.HashFiles(files...)
	}
	r.Files = p.hashes[key]
	return err
}

func (r *run) planStage() (err error) {
	staged, ok := r.system().(experiments.Staged)
	if !ok {
		return nil
	}
	s := &stage{identity: r.training(), work: staged.Stage()}
	if s.work == nil {
		return nil
	}
	s.Kind, s.Selection = fmt.Sprintf("%T", s.work), nil
	if s.Settings, err = json.Marshal(s.work); err != nil {
		return err
	}
	s.id, r.stage = s.identity.id(), s
	return nil
}

func (r *run) system() experiments.System {
	if r.entry.Name == experiments.Human {
		return humanSystem(r.table.data.Test)
	}
	return r.entry.New()
}

func (r *run) test() []corpus.Instance { return AtLevel(r.table.data.Test, r.Level) }

// label names a run for people.
func (r *run) label() string {
	label := r.table.data.Name + " " + r.entry.Name
	if r.Seed != nil {
		label += fmt.Sprintf(" seed %d", *r.Seed)
	}
	return label
}

// Save logs the plan and the test instances, which is all that a report needs
// besides results.
func (p *Plan) Save(ctx context.Context, log *runlog.Log) error {
	e := runlog.Experiment{Name: p.spec.Name, Title: cmp.Or(p.spec.Title, p.spec.Name), Precision: p.Precision}
	e.Claims, e.Caveats, e.Study = p.spec.Claims, p.spec.Caveats, p.spec.Study
	for _, t := range p.tables {
		if err := log.SaveInstances(ctx, t.data); err != nil {
			return err
		}
		e.Tables = append(e.Tables, t.logged(p.spec.Published))
	}
	return log.SaveExperiment(ctx, e)
}

func (t *table) logged(published []experiments.Figure) runlog.Table {
	logged := runlog.Table{Dataset: t.data.Name, Title: t.data.Title, Generated: t.data.Generated, Hash: t.data.Hash}
	for _, figure := range published {
		if figure.Dataset == t.data.Name && !t.data.Generated {
			logged.Published = append(logged.Published, figure)
		}
	}
	for _, c := range t.columns {
		logged.Columns = append(logged.Columns, runlog.Column{
			Name: c.Name, Title: cmp.Or(c.Title, c.Name), Aspect: c.Aspect, LowerIsBetter: c.LowerIsBetter,
			Metric: c.Metric.Name, Version: c.Metric.Version, NeedsLevel: c.NeedsLevel,
		})
	}
	for _, row := range t.rows {
		e := row.entry
		loggedRow := runlog.Row{System: e.Name, Family: e.Family, Block: e.Block, Swept: e.Swept, Level: e.Level, NeedsReferenceRecord: e.Method.NeedsReferenceRecord}
		for _, r := range row.runs {
			loggedRun := &runlog.Run{
				ID: r.id, Work: r.work, Method: r.Kind, Version: r.Version, Settings: r.Settings,
				Level: r.Level, Seed: r.Seed, Precision: r.Precision, Device: r.device(),
			}
			if r.stage != nil {
				loggedRun.Stage = r.stage.id
			}
			loggedRow.Runs = append(loggedRow.Runs, loggedRun)
		}
		logged.Rows = append(logged.Rows, loggedRow)
	}
	return logged
}

// SizeOf measures a dataset for estimates.
func SizeOf(data *corpus.Dataset) experiments.Size {
	words := map[string]struct{}{}
	var tokens, tuples int
	for _, in := range data.Train {
		sentence := in.Sentence
		if len(sentence) == 0 {
			sentence = in.Reference
		}
		tokens, tuples = tokens+len(sentence), tuples+len(in.Record)
		for _, word := range sentence {
			words[word] = struct{}{}
		}
	}
	n := float64(max(len(data.Train), 1))
	return experiments.Size{
		Train: len(data.Train), Dev: min(len(data.Dev), devSize), Test: len(data.Test),
		Words: len(words), SentenceLength: float64(tokens) / n, RecordLength: float64(tuples) / n,
	}
}
