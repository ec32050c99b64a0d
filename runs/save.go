package runs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Saving says how a plan meets the experiment of its name.
type Saving struct {
	// Only, if not empty, names the systems that are worked on.
	Only []string
	// Replace makes the experiment the plan and nothing more, whichever spec it came from.
	Replace bool
}

// Save logs the plan and the test instances, which is all that a report needs besides
// results. It returns what the user should know of the experiment that the plan has joined.
func (p *Plan) Save(ctx context.Context, log *runlog.Log, how Saving) (notes []string, err error) {
	release, err := log.LockPlans(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := cmp.Or(log.FollowMoves(ctx), p.RecallFrom(ctx, log), p.adopt(ctx, log)); err != nil {
		return nil, err
	}
	choices := p.choices()
	notes, err = p.list(ctx, log, how)
	// The seeds that have just left the experiment took part in those choices.
	if err == nil && !maps.Equal(choices, p.choices()) {
		_, err = p.list(ctx, log, how)
	}
	return notes, err
}

func (p *Plan) list(ctx context.Context, log *runlog.Log, how Saving) (notes []string, _ error) {
	old, err := log.Outline(ctx, p.Spec.Name)
	if err != nil {
		return nil, err
	}
	e := p.experiment()
	if !how.Replace {
		if e, notes, err = p.join(e, old, how.Only); err != nil {
			return nil, err
		}
	}
	for _, t := range p.tables {
		if err := cmp.Or(log.SaveInstances(ctx, t.data), log.SaveTexts(ctx, t.data)); err != nil {
			return nil, err
		}
	}
	if err := log.SaveExperiment(ctx, e); err != nil {
		return nil, err
	}
	return notes, p.RecallFrom(ctx, log)
}

// RecallFrom is [Plan.Recall] with all that a log knows.
func (p *Plan) RecallFrom(ctx context.Context, log *runlog.Log) error {
	known, err := log.Known(ctx, p.Spec.Name)
	p.Recall(known)
	return err
}

// join keeps what an experiment has and the plan lacks. Only an edit of the spec takes finished runs away.
func (p *Plan) join(e, old runlog.Experiment, only []string) (_ runlog.Experiment, notes []string, _ error) {
	if old.Spec != "" && !runlog.SameSpec(old.Spec, e.Spec) {
		if !filepath.IsAbs(old.Spec) || Exists(old.Spec) {
			return e, nil, fmt.Errorf(`the name %q belongs to the spec %s; give this one its own, with "name" or --set name=NAME, or take that one over with --replace`, e.Name, old.Spec)
		}
		notes, old.Declared = append(notes, fmt.Sprintf("%s: the spec %s is gone, and this one takes its place", e.Name, old.Spec)), nil
	}
	if p.Spec.Overridden {
		e.Declared = old.Declared
		return spare(e, old, only).Join(old, runlog.Own), notes, nil
	}
	deleted := map[runlog.Place]bool{}
	for _, at := range old.Declared {
		deleted[at] = true
	}
	for _, at := range e.Declared {
		deleted[at] = false
	}
	old = old.Without(func(at runlog.Place, r *runlog.Run) bool {
		gone, declared := deleted[at]
		return gone || !declared && !r.State.HasOutputs() && r.State != runlog.Running
	})
	joined, kept := e.Join(old, runlog.Own), -len(e.Declared)
	for _, t := range e.Tables {
		joined.Table(t.Dataset).Columns = t.Columns
	}
	for range joined.Places {
		kept++
	}
	if kept > 0 {
		notes = append(notes, fmt.Sprintf("%s: the tables keep %d runs that the spec does not ask for; --replace leaves them out", e.Name, kept))
	}
	return joined, notes, nil
}

// spare leaves the rows that are not worked on as they were, whatever the flags would make of them.
func spare(e, old runlog.Experiment, only []string) runlog.Experiment {
	for _, t := range e.Tables {
		was := old.Table(t.Dataset)
		if len(only) == 0 || was == nil || was.Hash != t.Hash {
			continue
		}
		for i, row := range t.Rows {
			if j := slices.IndexFunc(was.Rows, func(r runlog.Row) bool { return r.System == row.System }); j >= 0 && !slices.Contains(only, row.System) {
				t.Rows[i] = was.Rows[j]
			}
		}
	}
	return e
}

func (p *Plan) experiment() runlog.Experiment {
	s := p.Spec
	e := runlog.Experiment{Name: s.Name, Title: cmp.Or(s.Title, s.Name), Precision: p.Precision, Claims: s.Claims, Caveats: s.Caveats, Study: s.Study, Spec: s.Source}
	for _, t := range p.tables {
		e.Tables = append(e.Tables, t.logged(s.Published))
	}
	if !s.Overridden {
		for at := range e.Places {
			e.Declared = append(e.Declared, at)
		}
	}
	return e
}

func (t *table) logged(published []spec.Figure) runlog.Table {
	logged := runlog.Table{Dataset: t.data.Name, Title: t.data.Title, Task: t.data.Task, Generated: t.data.Generated, Hash: t.data.Hash, Labels: t.data.Labels}
	for _, figure := range published {
		if figure.Dataset == t.data.Name && !t.data.Generated {
			logged.Published = append(logged.Published, figure)
		}
	}
	for _, c := range t.columns {
		logged.Columns = append(logged.Columns, runlog.Column{
			Name: c.Name, Title: cmp.Or(c.Title, c.Name), Summary: c.Summary, Aspect: c.Aspect, LowerIsBetter: c.LowerIsBetter,
			Metric: c.Metric.Name, Version: c.Metric.Version, NeedsControl: c.NeedsControl(t.data.Info), Definition: c.Definition,
		})
	}
	for _, row := range t.rows {
		logged.Rows = append(logged.Rows, row.logged())
	}
	return logged
}

func (row row) logged() runlog.Row {
	e := row.runs[0].entry // the winner's, if there is a contest
	logged := runlog.Row{
		System: e.Name, Family: e.Family, Block: e.Block, Summary: e.Method.Summary, Swept: row.entry.Swept, Control: e.Control,
		NeedsReferenceRecord: e.Method.NeedsReferenceRecord, Departures: e.Departures, OneDraw: e.OneDraw,
	}
	for _, r := range row.runs {
		loggedRun := &runlog.Run{
			ID: r.id, Work: r.work, Method: r.Kind, Version: r.Version, Settings: e.Settings, Recipe: r.recipe(), Kernel: r.Kernel,
			Control: r.Control, OnDev: r.onTest != nil, Seed: r.Seed, Precision: r.Precision, Device: r.device(),
		}
		if r.files != nil {
			loggedRun.Inputs = r.files.Inputs
		}
		if r.stage != nil {
			loggedRun.Stage = r.stage.id
		}
		logged.Runs = append(logged.Runs, loggedRun)
	}
	if c := row.contest; c != nil {
		for i, point := range c.points {
			logged.Points = append(logged.Points, point.logged())
			logged.Points[i].Chosen = c.winner == &c.points[i]
		}
	}
	return logged
}
