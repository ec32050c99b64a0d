package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// settle narrows the work to the seeds that the logged experiment's open claims ask for.
func (j *invocation) settle(ctx context.Context, s *spec.Spec) error {
	log, err := runlog.Open(ctx, j.folders.Out)
	if err != nil {
		return fmt.Errorf("--settle goes by the results so far: %w", err)
	}
	defer log.Close()
	e, err := log.Experiment(ctx, s.Name)
	if err != nil {
		return err
	}
	e.Claims = s.Claims
	report := reports.Summarize(e)
	s.Seedings, s.Overridden = slices.Concat(report.Unsettled(), report.Begun(s.Seeds)), true
	// No run can make more ready-made files.
	s.Seedings = slices.DeleteFunc(s.Seedings, func(more spec.Seeding) bool {
		return slices.ContainsFunc(s.Systems, func(e spec.Entry) bool { return e.Name == more.System && e.Method.ReadyMade })
	})
	j.request.Seedings, j.only = s.Seedings, []string{spec.Human}
	for _, more := range s.Seedings {
		j.only = append(j.only, more.System)
	}
	return nil
}

// checkSettling refuses to add seeds to rows that were run in another way, which they would replace.
func (j *invocation) checkSettling(ctx context.Context) error {
	log, err := runlog.Open(ctx, j.folders.Out)
	if err != nil {
		return err
	}
	defer log.Close()
	e, err := log.Outline(ctx, j.name)
	if err := cmp.Or(err, j.plan.RecallFrom(ctx, log)); err != nil {
		return err
	}
	for _, more := range j.request.Seedings {
		rows := e.Table(more.Dataset).Rows
		row := rows[slices.IndexFunc(rows, func(r runlog.Row) bool { return r.System == more.System })]
		if row.Points == nil {
			row.Points = []runlog.Row{row}
		}
		if slices.ContainsFunc(row.Points, func(point runlog.Row) bool { return !j.plan.Has(point.Runs[0].ID) }) {
			return fmt.Errorf("--settle: %s was not run on %s as this command would run it; repeat the flags that it was run with", row.System, more.Dataset)
		}
	}
	return nil
}
