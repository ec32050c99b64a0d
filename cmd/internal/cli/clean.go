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
			"It lists and deletes pretraining that no unfinished run needs, the checkpoints of unfinished runs\n" +
			"that no experiment lists, and what finished Slurm jobs have left. Only --weights deletes a model.",
		Example: `  ctrltext clean --dry-run
  ctrltext clean --weights`,
		Args: cobra.NoArgs,
	}
	c.Flags().BoolVar(&cleaning.Weights, "weights", false, "also delete the models of finished runs, which generate then trains again")
	c.Flags().BoolVar(&cleaning.DryRun, "dry-run", false, "only list what would be deleted")
	return onLog(c, func(ctx context.Context, log *runlog.Log, _ []string) error {
		poll(c, log)
		cleaning.Log = log
		doing, verb := "deleting", "freed"
		if cleaning.DryRun {
			doing, verb = "would delete", "would free"
		}
		cleaning.Tell = func(path, what string, size int64) {
			fmt.Fprintf(c.OutOrStdout(), "%s %s, %.1f MB: %s\n", doing, path, float64(size)/1e6, what)
		}
		freed, err := cleaning.Do(ctx)
		fmt.Fprintf(c.OutOrStdout(), "%s %.1f MB\n", verb, float64(freed)/1e6)
		return err
	})
}
