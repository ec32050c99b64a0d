package runs

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Recall has runs that the log knows stand for the plan's own, where they differ only in
// the machine that finished them or the folder that they ran in. The experiment's other
// finished runs join the plan, to be scored with the rest, and its dev scores choose among points.
func (p *Plan) Recall(known []runlog.Known) {
	p.known = map[string]runlog.Known{}
	candidates := map[string][]runlog.Known{}
	for _, k := range known {
		key := lookupKey(k.Recipe, k.Seed)
		if k.Recipe == "" {
			key = lookupKey(k.Method+k.Data+string(k.Settings), k.Seed)
		}
		p.known[k.ID], candidates[key] = k, append(candidates[key], k)
	}
	recall := func(r *run) {
		p.recall(r, slices.Concat(candidates[lookupKey(r.recipe(), r.Seed)], candidates[lookupKey(r.Kind+r.Data+string(r.entry.Settings), r.Seed)]))
	}
	for _, t := range p.tables {
		planned := map[string]bool{}
		for i := range t.rows {
			row := &t.rows[i]
			if row.contest != nil {
				p.choose(row, recall)
			}
			for _, r := range row.runs {
				recall(r)
				planned[r.id] = true
			}
		}
		t.kept = nil
		for _, k := range known {
			if k.System != "" && k.Data == t.data.Hash && k.State.HasOutputs() && !k.OnDev && !planned[k.ID] {
				t.kept = append(t.kept, &run{identity: identity{Control: k.Control, Seed: k.Seed}, id: k.ID, work: k.Work, entry: spec.Entry{Name: k.System, Method: p.methodOf(k)}, table: t})
			}
		}
	}
}

// methodOf is the zero method if this program lacks the run's.
func (p *Plan) methodOf(k runlog.Known) experiments.Method {
	if k.Method == spec.Human {
		return human.Method
	}
	method, _ := p.catalog.Method(k.Method)
	return method
}

func lookupKey(recipe string, seed *uint64) string { return fmt.Sprint(recipe, " ", seedOf(seed)) }

func (p *Plan) recall(r *run, candidates []runlog.Known) {
	var best runlog.Known
	merit := 0
	for _, k := range candidates {
		if m := p.merit(r, k); m > merit {
			best, merit = k, m
		}
	}
	if merit > 0 {
		r.become(best.Run)
	}
	// A disputed run stays in the log, so the one that replaces it needs an id of its own.
	for p.known[r.id].Disputed != "" {
		r.Attempt++
		r.name()
	}
}

// merit is 0 if a known run cannot stand for r. Otherwise a finished run beats an
// unfinished one, then the experiment's own beats others, and then one of this machine.
func (p *Plan) merit(r *run, k runlog.Known) int {
	alike := k.Kernel == r.Kernel && k.Precision == r.Precision
	wanted := (p.Spec.Precision == spec.Auto || k.Precision == r.Precision) &&
		(p.Machine.KernelFor(r.entry.Method.Accelerated) != gpuKernel || k.Device == experiments.CUDA)
	switch {
	case k.Disputed != "" || !alike && (!wanted || !k.State.HasOutputs()):
		return 0
	case k.Recipe == "" && !r.wasReleasedAs(k):
		return 0
	case k.Recipe != "" && r.files != nil && r.files.changeSince(k.Inputs) != "":
		return 0
	}
	merit := 1
	for _, virtue := range []bool{k.State.HasOutputs(), k.System != "", alike} {
		if merit *= 2; virtue {
			merit++
		}
	}
	return merit
}

// become gives a run the id and the folders of a logged one.
func (r *run) become(logged runlog.Run) {
	r.id, r.work, r.Kernel, r.Precision = logged.ID, logged.Work, logged.Kernel, logged.Precision
	if r.stage != nil && logged.Stage != "" {
		r.stage.id = logged.Stage
	}
}

// Recalled returns what a process that cannot read the log must give to [Plan.Recall], to find some steps.
func (p *Plan) Recalled(steps []*Step) (known []runlog.Known) {
	var ids []string
	for _, step := range steps {
		ids = append(ids, step.Run)
	}
	ids = append(ids, p.evidenceFor(ids)...)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if k, ok := p.known[id]; ok {
			known = append(known, k)
		}
	}
	return known
}
