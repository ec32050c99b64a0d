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
	s.Seedings, s.Overridden = reports.Summarize(e).Unsettled(), true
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
	for at, run := range e.Places {
		wanted := slices.ContainsFunc(j.request.Seedings, func(s spec.Seeding) bool { return s.Dataset == at.Dataset && s.System == at.System })
		if wanted && !j.plan.Has(run.ID) {
			return fmt.Errorf("--settle: %s was not run as this command would run it; repeat the flags that it was run with", at)
		}
	}
	return nil
}
