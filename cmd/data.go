package cmd

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/reports"
)

func dataCommand() *cobra.Command {
	var asJSON bool
	stats := &cobra.Command{
		Use:   "stats [DATASET...]",
		Short: "Print the paper's Table 1, for nba and restaurant unless others are named",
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
		Use:   "data",
		Short: "Work with datasets",
		Args:  cobra.NoArgs,
		// Without this, cobra answers a misspelt subcommand with help and status 0.
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	data.AddCommand(stats)
	return data
}

// loadDatasets loads datasets side by side, and shows their downloads on progress.
func loadDatasets(ctx context.Context, progress io.Writer, names ...string) ([]*corpus.Dataset, error) {
	fetcher, err := download.NewFetcher()
	if err != nil {
		return nil, err
	}
	display := newDisplay(progress)
	defer display.close()
	fetcher.Progress = display.downloaded

	datasets := make([]*corpus.Dataset, len(names))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range names {
		group.Go(func() (err error) {
			datasets[i], err = corpus.Load(ctx, name, fetcher)
			return err
		})
	}
	return datasets, group.Wait()
}
