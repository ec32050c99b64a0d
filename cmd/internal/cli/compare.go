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
		Use:   "compare BASELINE SYSTEM...",
		Short: "Show how systems differ from a baseline, in settings, scores and sentences",
		Long: "Show how systems differ from a baseline, in settings, scores and sentences.\n\n" +
			"Each is SYSTEM or EXPERIMENT/SYSTEM. Scores whose signatures differ are refused.",
		Example: "  ctrltext compare reproduce/lstm reproduce/lstm+cover\n  ctrltext compare reproduce/transformer transformer+copy transformer+copy+cover\n  ctrltext compare reproduce/lstm paper/lstm --dataset nba",
		Args:    cobra.MinimumNArgs(2),
	}
	c.Flags().StringVar(&q.Dataset, "dataset", "", "compare on this dataset only")
	c.Flags().IntVar(&q.Examples, "examples", 3, "how many of the sentences that differ most to show")
	c.Flags().StringVar(&q.Metric, "metric", "", "the score that ranks those sentences (default: the first)")
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		q.Systems = args
		return render.Compare(ctx, c.OutOrStdout(), log, q)
	})
}
