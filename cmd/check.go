package cmd

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

func (a App) checkCommand() *cobra.Command {
	var only, set []string
	c := &cobra.Command{
		Use:     "check SPEC",
		Short:   "Check that a spec's systems and metrics keep their contracts, on a little data",
		Example: `  ctrltext check mine.yaml --only my-system`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			spec, err := experiments.Load(args[0], a.catalog(), set...)
			if err != nil {
				return err
			}
			if len(only) > 0 {
				if only, err = spec.Select(only); err != nil {
					return fmt.Errorf("--only: %w", err)
				}
				spec.Columns = nil
				spec.Systems = slices.DeleteFunc(spec.Systems, func(e experiments.Entry) bool { return !slices.Contains(only, e.Name) })
			}
			return conform(c, spec)
		},
	}
	c.Flags().StringSliceVar(&only, "only", nil, "check these `systems` only, and no metrics")
	setFlag(c, &set)
	return c
}

func conform(c *cobra.Command, spec *experiments.Spec) error {
	ctx := c.Context()
	datasets, err := specDatasets(ctx, c.ErrOrStderr(), spec)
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
		checker := runs.Conformance{Data: data, Dir: dir, Tell: tell}
		for _, entry := range spec.Systems {
			if entry.RunsOn(data.Name) && ctx.Err() == nil {
				fmt.Fprintf(c.OutOrStdout(), "system %s on %s\n", entry.Name, data.Name)
				checker.System(ctx, entry, spec.Seeds)
			}
		}
		for _, metric := range experiments.MetricsOf(spec.Columns) {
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
