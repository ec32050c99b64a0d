package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

var writers = map[string]func(render.Report, io.Writer) error{
	"text": render.Report.WriteText, "md": render.Report.WriteMarkdown, "latex": render.Report.WriteLaTeX,
	"csv": render.Report.WriteCSV, "json": render.Report.WriteJSON,
}

func (a Program) reportCommand() *cobra.Command {
	format := "text"
	c := &cobra.Command{
		Use:     "report NAME",
		Short:   "Show an experiment's results so far, from the log",
		Example: "  ctrltext report reproduce\n  ctrltext report reproduce --format md > results.md",
		Args:    oneArgument,
	}
	choiceFlag(c, "format", &format, "html writes the page and prints its path", "text", "html", "md", "latex", "csv", "json")
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		if format == "html" {
			page := newPublisher(ctx, log, args[0])
			_, err := page.refresh(ctx)
			if err == nil {
				_, err = fmt.Fprintln(c.OutOrStdout(), page.path)
			}
			return err
		}
		report, err := render.Read(ctx, log, args[0])
		if err != nil {
			return err
		}
		return writers[format](report, c.OutOrStdout())
	})
}
