package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/runs"
)

func (a Program) dataCommand() *cobra.Command {
	var asJSON bool
	stats := &cobra.Command{
		Use:     "stats [DATASET...]",
		Short:   "Print the paper's Table 1, for nba and restaurant unless others are named",
		Example: "  ctrltext data stats\n  ctrltext data stats sample-restaurant --json",
		RunE: func(c *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = []string{"nba", "restaurant"}
			}
			loaded, err := a.loadDatasets(c.Context(), c.ErrOrStderr(), names...)
			if err != nil {
				return err
			}
			if !asJSON {
				return render.WriteStats(c.OutOrStdout(), loaded)
			}
			all := map[string]datasets.Stats{}
			for _, data := range loaded {
				all[data.Name] = datasets.Measure(data)
			}
			return json.NewEncoder(c.OutOrStdout()).Encode(all)
		},
	}
	stats.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	data := &cobra.Command{
		Use:     "data",
		Short:   "Work with datasets",
		Example: "  ctrltext data stats restaurant\n  ctrltext data build cafes.csv --out cafes",
		Args:    cobra.NoArgs,
		// Without this, cobra answers a misspelt subcommand with help and status 0.
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	data.AddCommand(stats, buildCommand(), a.exportCommand())
	return data
}

func (a Program) exportCommand() *cobra.Command {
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
			loaded, err := a.loadDatasets(c.Context(), c.ErrOrStderr(), args[0])
			if err != nil {
				return err
			}
			instances := loaded[0].Split(split)
			if split != "train" {
				instances = format.Unanswered(runs.InputsFor(reader, instances))
			}
			return format.Export(c.OutOrStdout(), text.ConventionOf(loaded[0].Task, loaded[0].Train), instances)
		},
	}
	choiceFlag(c, "split", &split, "the part of the data", corpus.Splits[:]...)
	c.Flags().BoolVar(&reader.NeedsReferenceRecord, "reference-record", false,
		"add the reference's own record x′ to dev and test; the outputs then need reference_record: true")
	return c
}
