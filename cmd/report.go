package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

func reportCommand() *cobra.Command {
	out, format := "", "text"
	c := &cobra.Command{
		Use:     "report NAME",
		Short:   "Show an experiment's results so far, from the log",
		Example: "  ctrltext report reproduce\n  ctrltext report reproduce --format md > results.md",
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			log, err := runlog.Open(c.Context(), out)
			if err != nil {
				return err
			}
			defer log.Close()
			p := newPublisher(c.Context(), log, out, args[0])
			report, err := p.read(c.Context())
			if err != nil {
				return err
			}
			switch w := c.OutOrStdout(); format {
			case "text":
				return report.WriteText(w)
			case "md":
				return report.WriteMarkdown(w)
			case "latex":
				return report.WriteLaTeX(w)
			case "csv":
				return report.WriteCSV(w)
			case "json":
				return report.WriteJSON(w)
			default:
				if err := p.write(c.Context(), report); err != nil {
					return err
				}
				_, err := fmt.Fprintln(w, p.path)
				return err
			}
		},
	}
	outFlag(c, &out)
	choiceFlag(c, "format", &format, "html writes the page and prints its path", "text", "html", "md", "latex", "csv", "json")
	return c
}
