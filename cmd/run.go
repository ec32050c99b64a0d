package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

type runOptions struct {
	out           string
	jobs, threads int
	only          []string
	dryRun        bool
	request       runs.Request
	cluster       clusterOptions
}

func (a App) runCommand() *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use:   "run SPEC",
		Short: "Run what a spec still lacks, and report",
		Long: "Run what a spec still lacks, and report.\n\nSPEC is a YAML file or a shipped spec: " +
			strings.Join(experiments.Shipped(), ", ") + ".",
		Example: `  ctrltext run sample
  ctrltext run reproduce --only lstm+cover --set seeds=1
  ctrltext run paper --on slurm --device cuda --partition gpu --time 4:00:00 --array-limit 8`,
		Args: oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			o.request.Spec = args[0]
			j, err := a.newJob(c, o)
			if err != nil {
				return err
			}
			if o.dryRun {
				return j.preview(c.Context())
			}
			return j.run(c.Context())
		},
	}
	outFlag(c, &o.out)
	c.Flags().IntVar(&o.jobs, "jobs", 0, "tasks at once (default: as cores and memory allow)")
	c.Flags().IntVar(&o.threads, "threads", 0, "threads for each task (default: running tasks share all cores)")
	c.Flags().StringSliceVar(&o.only, "only", nil, "work on these `systems` only")
	setFlag(c, &o.request.Set)
	deviceFlag(c, &o.request.Device)
	c.Flags().BoolVar(&o.dryRun, "dry-run", false, "list the work and estimate its time")
	o.cluster.addFlags(c)
	return c
}
