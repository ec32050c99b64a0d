package cmd

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/reports"
)

func dataCommand() *cobra.Command {
	var asJSON bool
	stats := &cobra.Command{
		Use:     "stats [DATASET...]",
		Short:   "Print the paper's Table 1, for nba and restaurant unless others are named",
		Example: "  ctrltext data stats\n  ctrltext data stats sample-restaurant --json",
		RunE: func(c *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = []string{"nba", "restaurant"}
			}
			datasets, err := loadDatasets(c.Context(), c.ErrOrStderr(), names...)
			if err != nil {
				return err
			}
			if !asJSON {
				return reports.WriteStats(c.OutOrStdout(), datasets)
			}
			all := map[string]corpus.Stats{}
			for _, data := range datasets {
				all[data.Name] = data.Stats()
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
	data.AddCommand(stats, buildCommand(), exportCommand())
	return data
}
