package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) compareCommand() *cobra.Command {
	var q render.Question
	c := &cobra.Command{
		Use:   "compare A B",
		Short: "Show how two systems differ, in settings, scores and sentences",
		Long: "Show how two systems differ, in settings, scores and sentences.\n\n" +
			"A and B are each SYSTEM or EXPERIMENT/SYSTEM. Scores whose signatures differ are refused.",
		Example: "  ctrltext compare reproduce/lstm reproduce/lstm+cover\n  ctrltext compare reproduce/lstm paper/lstm --dataset nba",
		Args:    cobra.ExactArgs(2),
	}
	c.Flags().StringVar(&q.Dataset, "dataset", "", "compare on this dataset only")
	c.Flags().IntVar(&q.Examples, "examples", 3, "how many of the sentences that differ most to show")
	c.Flags().StringVar(&q.Metric, "metric", "", "the score that ranks those sentences (default: the first)")
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		q.A, q.B = args[0], args[1]
		return render.Compare(ctx, c.OutOrStdout(), log, q)
	})
}
