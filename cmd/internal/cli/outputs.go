package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) outputsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "outputs NAME",
		Short:   "Print every output of an experiment, with its input and its scores, as JSON Lines",
		Example: "  ctrltext outputs reproduce > outputs.jsonl",
		Args:    oneArgument,
	}
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		e, err := log.Experiment(ctx, args[0])
		lines := bufio.NewWriter(c.OutOrStdout())
		encoder := json.NewEncoder(lines)
		encoder.SetEscapeHTML(false)
		for _, t := range e.Tables {
			if err == nil {
				err = reports.EachOutput(ctx, log, t, func(o reports.Output) error { return encoder.Encode(o) })
			}
		}
		return cmp.Or(err, lines.Flush())
	})
}
