// Package runs plans a spec's work, and does what the log does not have yet.
//
// A [Plan] names every run by its identity. [Plan.Pending] turns the missing
// results into steps: fitting a system, having it generate, and scoring its outputs.
// The packages local and slurm execute them.
package runs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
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
	catalog spec.Catalog
	tables  []*table
	files   reader
	known   map[string]runlog.Known // by id
	probes  probes
}

// A table is the part of a plan that concerns one dataset.
type table struct {
	data    *corpus.Dataset
	size    func() experiments.Size
	columns []spec.Column
	rows    []row
	// kept has the finished runs that the experiment lists and the plan does not.
	kept []*run
}

type row struct {
	entry spec.Entry
	runs  []*run
	// contest is nil unless the entry is chosen on dev.
	contest *contest
}

type run struct {
	identity
	id    string
	work  string // names the folder
	entry spec.Entry
	table *table
	stage *stage   // or nil
	files *reading // or nil
	// selecting has the scores that make up its dev score.
	selecting []spec.Column
	// claimed has the further scores whose dev curves the spec's claims need.
	claimed []spec.Column
	// onTest is nil unless the run is a trial of a [contest], and vacant marks one of its vacancies.
	onTest *run
	vacant bool
}

type stage struct {
	Kind     string
	Settings json.RawMessage
	id       string
	work     experiments.Stage
}

// NewPlan plans a spec on its loaded datasets.
func NewPlan(s *spec.Spec, catalog spec.Catalog, datasets []*corpus.Dataset, machine Machine) (*Plan, error) {
	precision, err := machine.KernelFor(true).settle(s.Precision)
	if err != nil {
		return nil, err
	}
	p := &Plan{Precision: precision, Spec: s, Machine: machine, catalog: catalog, files: newReader()}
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
			row, err := p.rowOf(entry.For(t.size), t)
			if err != nil {
				return nil, fmt.Errorf("system %s: %w", entry.Name, err)
			}
			t.rows = append(t.rows, row)
		}
		p.markClaimed(t)
		p.tables = append(p.tables, t)
	}
	return p, nil
}

func (p *Plan) rowOf(entry spec.Entry, t *table) (row, error) {
	if entry.Points != nil {
		return p.contestRow(entry, t)
	}
	runs, err := p.runsOf(entry, t, p.Spec.SeedsOf(t.data.Name, entry.Name))
	return row{entry: entry, runs: runs}, err
}

// runsOf returns a run for each seed, or just one if the method is deterministic.
func (p *Plan) runsOf(entry spec.Entry, t *table, seeds []uint64) ([]*run, error) {
	selecting := p.catalog.Selecting(entry.Method, t.data.Info)
	base := identity{Kind: entry.Method.Name, Version: entry.Method.Version, Settings: entry.Settings, Data: t.data.Hash, whole: t.data.Whole().Hash, Control: entry.Control}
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
	for _, seed := range seeds {
		r := &run{identity: base, entry: entry, table: t, selecting: selecting}
		if !entry.Method.Deterministic {
			precision, err := kernel.settle(p.Spec.Precision)
			if err != nil {
				return nil, err
			}
			r.Seed, r.Precision = &seed, precision
		}
		if err := cmp.Or(p.readFiles(r), r.planStage()); err != nil {
			return nil, err
		}
		r.name()
		if runs = append(runs, r); entry.Method.Deterministic {
			break
		}
	}
	return runs, nil
}

func (p *Plan) readFiles(r *run) (err error) {
	if r.files, err = p.files.read(r.system(), r.entry.Settings, r.table.data.Name, seedOf(r.Seed)); r.files != nil {
		r.Settings, r.Files = r.entry.Written(), r.files.ID
	}
	return err
}

func (r *run) planStage() (err error) {
	staged, ok := r.system().(experiments.Staged)
	if !ok {
		return nil
	}
	s := &stage{work: staged.Stage()}
	if s.work == nil {
		return nil
	}
	s.Kind = fmt.Sprintf("%T", s.work)
	if kinded, ok := s.work.(experiments.Kinded); ok {
		s.Kind = kinded.Kind()
	}
	r.stage = s
	s.Settings, err = json.Marshal(s.work)
	return err
}

// name works out the ids of a run, its folder and its stage.
func (r *run) name() {
	r.id, r.work = r.identity.id(), r.fit().id()
	if s := r.stage; s != nil {
		shared := r.fit()
		shared.Kind, shared.Settings, shared.Selection = s.Kind, s.Settings, nil
		s.id = shared.id()
	}
}

func (r *run) system() experiments.System {
	if r.entry.Name == spec.Human {
		return humanSystem(Answers(r.table.data.Test))
	}
	return r.entry.New()
}

func (r *run) env(res experiments.Resources, c *curves) *experiments.Env {
	env := newEnv(r.entry.Method, r.table.data, res, c)
	env.SharedDir = sharedBeside(env.Dir)
	if env.Device = r.device(); r.Seed != nil {
		env.Seed, env.Precision = *r.Seed, r.Precision
	}
	return env
}

// instances returns those that the run answers.
func (r *run) instances() []corpus.Instance {
	if r.onTest != nil {
		return WithControl(devSample(r.table.data.Dev), r.Control)
	}
	return WithControl(r.table.data.Test, r.Control)
}

// label names a run for people.
func (r *run) label() string {
	label := r.table.data.Name + " " + r.entry.Name
	if r.Seed != nil {
		label += fmt.Sprintf(" seed %d", *r.Seed)
	}
	return label
}

// Has says whether the plan has a run, on test or on dev.
func (p *Plan) Has(id string) bool {
	has := func(r row) bool { return slices.ContainsFunc(r.runs, func(r *run) bool { return r.id == id }) }
	return slices.ContainsFunc(p.tables, func(t *table) bool {
		return slices.ContainsFunc(t.rows, func(r row) bool { return has(r) || r.contest != nil && slices.ContainsFunc(r.contest.points, has) })
	})
}
