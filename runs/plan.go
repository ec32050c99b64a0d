// Package runs plans a spec's work, and does what the log does not have yet.
//
// A [Plan] names every run by its identity. [Plan.Pending] turns the missing
// results into steps: fitting a system, having it generate, and scoring its outputs.
// The packages local and slurm execute them.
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
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Plan is a spec's datasets × systems × seeds, for one machine.
type Plan struct {
	Precision experiments.Precision

	Spec    *spec.Spec
	Machine Machine
	tables  []*table
	hashes  map[string]string // of lists of files, which the runs of a sweep share
	probes  probes
}

// A table is the part of a plan that concerns one dataset.
type table struct {
	data    *corpus.Dataset
	size    func() experiments.Size
	columns []spec.Column
	rows    []row
}

type row struct {
	entry spec.Entry
	runs  []*run
}

type run struct {
	identity
	id    string
	work  string // names the folder
	entry spec.Entry
	table *table
	stage *stage // or nil
	// selecting has the scores that choose its checkpoint.
	selecting []spec.Column
}

type stage struct {
	identity
	id   string
	work experiments.Stage
}

// NewPlan plans a spec on its loaded datasets.
func NewPlan(s *spec.Spec, catalog spec.Catalog, datasets []*corpus.Dataset, machine Machine) (*Plan, error) {
	precision, err := machine.KernelFor(true).settle(s.Precision)
	if err != nil {
		return nil, err
	}
	p := &Plan{Precision: precision, Spec: s, Machine: machine, hashes: map[string]string{}}
	for _, data := range datasets {
		t := &table{data: data, size: sync.OnceValue(func() experiments.Size { return sizeOf(data) }), columns: s.Columns}
		if len(t.columns) == 0 {
			t.columns = catalog.Usual(data.Info)
		}
		if len(t.columns) == 0 {
			return nil, fmt.Errorf(`this program has none of the usual metrics of %s; give the spec "metrics"`, data.Name)
		}
		for _, entry := range slices.Concat([]spec.Entry{human}, s.Systems) {
			if !entry.RunsOn(data.Name) || entry.Name == spec.Human && data.Unanswered {
				continue
			}
			runs, err := p.runsOf(entry, t, catalog.Selecting(entry.Method, data.Info))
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
func (p *Plan) runsOf(entry spec.Entry, t *table, selecting []spec.Column) ([]*run, error) {
	base := identity{Kind: entry.Method.Name, Version: entry.Method.Version, Settings: entry.Settings, Data: t.data.Hash, Control: entry.Control}
	kernel := p.Machine.KernelFor(entry.Method.Accelerated)
	if !entry.Method.Deterministic || kernel == gpuKernel {
		base.Kernel = kernel.Name
	}
	if entry.Method.UsesDev() {
		if len(selecting) == 0 {
			return nil, fmt.Errorf(`none of the usual scores of %s can choose its checkpoints; give it "datasets" that suit it`, t.data.Name)
		}
		base.Selection = selection(selecting)
	}
	var runs []*run
	for _, seed := range p.Spec.Seeds {
		r := &run{identity: base, entry: entry, table: t, selecting: selecting}
		if !entry.Method.Deterministic {
			precision, err := kernel.settle(p.Spec.Precision)
			if err != nil {
				return nil, err
			}
			r.Seed, r.Precision = &seed, precision
		}
		if err := p.hashFiles(r, seed); err != nil {
			return nil, err
		}
		r.id, r.work = r.identity.id(), r.fit().id()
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
		p.hashes[key], err = hashFiles(files...)
	}
	r.Files = p.hashes[key]
	return err
}

func (r *run) planStage() (err error) {
	staged, ok := r.system().(experiments.Staged)
	if !ok {
		return nil
	}
	s := &stage{identity: r.fit(), work: staged.Stage()}
	if s.work == nil {
		return nil
	}
	s.Kind, s.Selection = fmt.Sprintf("%T", s.work), nil
	if kinded, ok := s.work.(experiments.Kinded); ok {
		s.Kind = kinded.Kind()
	}
	if s.Settings, err = json.Marshal(s.work); err != nil {
		return err
	}
	s.id, r.stage = s.identity.id(), s
	return nil
}

func (r *run) system() experiments.System {
	if r.entry.Name == spec.Human {
		return humanSystem(Answers(r.table.data.Test))
	}
	return r.entry.New()
}

func (r *run) env(res experiments.Resources, c *curves) *experiments.Env {
	env := newEnv(r.entry.Method, r.table.data, res, c)
	if env.Device = r.device(); r.Seed != nil {
		env.Seed, env.Precision = *r.Seed, r.Precision
	}
	return env
}

func (r *run) test() []corpus.Instance { return WithControl(r.table.data.Test, r.Control) }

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
	e := runlog.Experiment{Name: p.Spec.Name, Title: cmp.Or(p.Spec.Title, p.Spec.Name), Precision: p.Precision}
	e.Claims, e.Caveats, e.Study = p.Spec.Claims, p.Spec.Caveats, p.Spec.Study
	for _, t := range p.tables {
		if err := log.SaveInstances(ctx, t.data); err != nil {
			return err
		}
		e.Tables = append(e.Tables, t.logged(p.Spec.Published))
	}
	return log.SaveExperiment(ctx, e)
}

func (t *table) logged(published []spec.Figure) runlog.Table {
	logged := runlog.Table{Dataset: t.data.Name, Title: t.data.Title, Task: t.data.Task, Generated: t.data.Generated, Hash: t.data.Hash}
	for _, figure := range published {
		if figure.Dataset == t.data.Name && !t.data.Generated {
			logged.Published = append(logged.Published, figure)
		}
	}
	for _, c := range t.columns {
		logged.Columns = append(logged.Columns, runlog.Column{
			Name: c.Name, Title: cmp.Or(c.Title, c.Name), Aspect: c.Aspect, LowerIsBetter: c.LowerIsBetter,
			Metric: c.Metric.Name, Version: c.Metric.Version, NeedsControl: c.NeedsControl(),
		})
	}
	for _, row := range t.rows {
		e := row.entry
		loggedRow := runlog.Row{System: e.Name, Family: e.Family, Block: e.Block, Swept: e.Swept, Control: e.Control, NeedsReferenceRecord: e.Method.NeedsReferenceRecord}
		for _, r := range row.runs {
			loggedRun := &runlog.Run{
				ID: r.id, Work: r.work, Method: r.Kind, Version: r.Version, Settings: r.Settings,
				Control: r.Control, Seed: r.Seed, Precision: r.Precision, Device: r.device(),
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
