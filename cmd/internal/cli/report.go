package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

var writers = map[string]func(render.Part, io.Writer) error{
	"text": render.Part.WriteText, "md": render.Part.WriteMarkdown, "latex": render.Part.WriteLaTeX, "csv": render.Part.WriteCSV, "json": render.Part.WriteJSON,
}

func (a Program) reportCommand() *cobra.Command {
	format, shown := "text", "all"
	c := &cobra.Command{
		Use:     "report NAME",
		Short:   "Show an experiment's results so far, from the log",
		Example: "  ctrltext report reproduce\n  ctrltext report reproduce --format md > results.md",
		Args:    oneArgument,
	}
	choiceFlag(c, "format", &format, "html writes the page and prints its path", "text", "html", "md", "latex", "csv", "json")
	choiceFlag(c, "part", &shown, "what to show, in any format but html", render.Parts...)
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		if format == "html" {
			if shown != "all" {
				return errors.New("the page has all parts; give --part with another --format")
			}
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
		return writers[format](report.Part(shown), c.OutOrStdout())
	})
}
