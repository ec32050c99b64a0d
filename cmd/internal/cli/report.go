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

// A part is a report, or some of one.
type part interface {
	WriteText(io.Writer) error
	WriteMarkdown(io.Writer) error
	WriteLaTeX(io.Writer) error
	WriteCSV(io.Writer) error
	WriteJSON(io.Writer) error
}

var writers = map[string]func(part, io.Writer) error{
	"text": part.WriteText, "md": part.WriteMarkdown, "latex": part.WriteLaTeX, "csv": part.WriteCSV, "json": part.WriteJSON,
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
	choiceFlag(c, "part", &shown, "what to show, in any format but html", "all", "scores", "claims")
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
		switch shown {
		case "claims":
			return writers[format](render.Claims{Report: report.Report}, c.OutOrStdout())
		case "scores":
			report.Claims, report.Evaluations = nil, nil
		}
		return writers[format](report, c.OutOrStdout())
	})
}
