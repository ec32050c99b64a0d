package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/runs"
)

func cleanCommand() *cobra.Command {
	var cleaning runs.Cleaning
	c := &cobra.Command{
		Use:   "clean",
		Short: "Free the space of checkpoints; scores, outputs and ratings are kept",
		Long: "Free the space of checkpoints; scores, outputs and ratings are kept.\n\n" +
			"It deletes pretraining that no unfinished run needs, the files of runs that no experiment\n" +
			"lists any more, and what finished Slurm jobs have left, except their logs.",
		Example: `  ctrltext clean --dry-run
  ctrltext clean --weights`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if cleaning.Log, err = openPolled(c, cleaning.Out); err != nil {
				return err
			}
			defer cleaning.Log.Close()
			freed, err := cleaning.Do(c.Context())
			verb := "freed"
			if cleaning.DryRun {
				verb = "would free"
			}
			fmt.Fprintf(c.OutOrStdout(), "%s %.1f MB\n", verb, float64(freed)/1e6)
			return err
		},
	}
	outFlag(c, &cleaning.Out)
	c.Flags().BoolVar(&cleaning.Weights, "weights", false, "also delete the models of finished runs, which generate needs")
	c.Flags().BoolVar(&cleaning.DryRun, "dry-run", false, "only say how much would be freed")
	return c
}
