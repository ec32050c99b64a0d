package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/check"
)

func (a Program) checkCommand() *cobra.Command {
	var only, set []string
	c := &cobra.Command{
		Use:     "check SPEC",
		Short:   "Check that a spec's systems and metrics keep their contracts, on a little data",
		Example: `  ctrltext check mine.yaml --only my-system`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			s, err := spec.Load(args[0], a.Catalog, set...)
			if err != nil {
				return err
			}
			defer s.Close()
			if len(only) > 0 {
				if only, err = s.Select(only); err != nil {
					return fmt.Errorf("--only: %w", err)
				}
				s.Columns = nil
				s.Systems = slices.DeleteFunc(s.Systems, func(e spec.Entry) bool { return !slices.Contains(only, e.Name) })
			}
			return conform(c, s)
		},
	}
	c.Flags().StringSliceVar(&only, "only", nil, "check these `systems` only, and no metrics")
	setFlag(c, &set)
	return c
}

func conform(c *cobra.Command, s *spec.Spec) error {
	ctx := c.Context()
	datasets, err := loadFor(ctx, c.ErrOrStderr(), s)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ctrltext-check-")
	if err != nil {
		return err
	}
	failures := 0
	tell := func(rule string, broken error) {
		switch {
		case ctx.Err() != nil:
		case broken == nil:
			fmt.Fprintf(c.OutOrStdout(), "  ok    %s\n", rule)
		default:
			failures++
			fmt.Fprintf(c.OutOrStdout(), "  FAIL  %s: %v\n", rule, broken)
		}
	}
	for _, data := range datasets {
		checker := check.Conformance{Data: data, Dir: dir, Tell: tell}
		for _, entry := range s.Systems {
			for _, point := range entry.Candidates() {
				if point.RunsOn(data.Name) && ctx.Err() == nil {
					fmt.Fprintf(c.OutOrStdout(), "system %s on %s\n", point.Name, data.Name)
					checker.System(ctx, point, s.Seeds)
				}
			}
		}
		for _, metric := range spec.MetricsOf(s.Columns) {
			if ctx.Err() == nil {
				fmt.Fprintf(c.OutOrStdout(), "metric %s on %s\n", metric.Name, data.Name)
				checker.Metric(ctx, metric)
			}
		}
	}
	if failures > 0 {
		return fmt.Errorf("failed checks: %d; their files are in %s", failures, dir)
	}
	return errors.Join(ctx.Err(), os.RemoveAll(dir))
}
