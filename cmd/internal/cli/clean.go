package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/folder"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func cleanCommand() *cobra.Command {
	var cleaning folder.Cleaning
	c := &cobra.Command{
		Use:   "clean",
		Short: "Free the space of checkpoints; scores, outputs and ratings are kept",
		Long: "Free the space of checkpoints; scores, outputs and ratings are kept.\n\n" +
			"It deletes pretraining that no unfinished run needs, the files of runs that no experiment\n" +
			"lists any more, and what finished Slurm jobs have left, except their logs.",
		Example: `  ctrltext clean --dry-run
  ctrltext clean --weights`,
		Args: cobra.NoArgs,
	}
	c.Flags().BoolVar(&cleaning.Weights, "weights", false, "also delete the models of finished runs, which generate needs")
	c.Flags().BoolVar(&cleaning.DryRun, "dry-run", false, "only say how much would be freed")
	return onLog(c, func(ctx context.Context, log *runlog.Log, _ []string) error {
		poll(c, log)
		cleaning.Log = log
		freed, err := cleaning.Do(ctx)
		verb := "freed"
		if cleaning.DryRun {
			verb = "would free"
		}
		fmt.Fprintf(c.OutOrStdout(), "%s %.1f MB\n", verb, float64(freed)/1e6)
		return err
	})
}
