package cmd

import (
	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/baselines/exec"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

func exportCommand() *cobra.Command {
	var (
		split  = "test"
		reader experiments.Method // what the export is for
	)
	c := &cobra.Command{
		Use:     "export DATASET",
		Example: "  ctrltext data export restaurant > test.jsonl\n  ctrltext data export restaurant --split train > train.jsonl",
		Short:   "Print a split as JSON Lines, for a system that runs elsewhere",
		Long: "Print a split as JSON Lines, for a system that runs elsewhere.\n\n" +
			"As for every system, only the training split has the human sentences.",
		Args: oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			datasets, err := loadDatasets(c.Context(), c.ErrOrStderr(), args[0])
			if err != nil {
				return err
			}
			var lines []exec.Line
			switch data := datasets[0]; split {
			case "train":
				lines = exec.Examples(data.Train)
			case "dev":
				lines = exec.Questions(runs.InputsFor(reader, data.Dev))
			default:
				lines = exec.Questions(runs.InputsFor(reader, data.Test))
			}
			return exec.WriteLines(c.OutOrStdout(), lines)
		},
	}
	choiceFlag(c, "split", &split, "the part of the data", "train", "dev", "test")
	c.Flags().BoolVar(&reader.NeedsReferenceRecord, "reference-record", false,
		"add the reference's own record x′ to dev and test; the outputs then need reference_record: true")
	return c
}
