package cmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/baselines/outputs"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a App) scoreCommand() *cobra.Command {
	var (
		dataset string
		metrics []string
		asJSON  bool
		level   corpus.Level
	)
	c := &cobra.Command{
		Use:     "score FILE --dataset D",
		Short:   "Score one output a line against a test split (FILE may be -)",
		Example: `  ctrltext score theirs.txt --dataset nba --metrics style_bleu,recall`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			columns, err := a.columns(metrics)
			if err != nil {
				return err
			}
			sentences, err := readLines(args[0], c.InOrStdin())
			if err != nil {
				return err
			}
			datasets, err := loadDatasets(c.Context(), c.ErrOrStderr(), dataset)
			if err != nil {
				return err
			}
			if err := outputs.CheckCount(nameOf(args[0]), len(sentences), dataset, len(datasets[0].Test)); err != nil {
				return err
			}
			if len(columns) == 0 {
				columns = a.catalog().Usual(datasets[0].Info)
			}
			byMetric, err := assess(c.Context(), c.ErrOrStderr(), experiments.MetricsOf(columns), datasets[0], level, sentences)
			if err != nil {
				return err
			}
			return writeScores(c.OutOrStdout(), columns, byMetric, asJSON)
		},
	}
	c.Flags().StringVar(&dataset, "dataset", "", "the dataset, or folder, whose test split the outputs answer")
	c.Flags().StringSliceVar(&metrics, "metrics", nil, "the `scores` to print (default: the dataset's usual ones)")
	c.Flags().BoolVar(&asJSON, "json", false, `print {"metric": number}`)
	choiceFlag(c, "level", &level, "the level that the outputs were asked for (default: each test input's own)", corpus.Levels()...)
	cobra.CheckErr(c.MarkFlagRequired("dataset"))
	return c
}

// columns finds the named scores.
func (a App) columns(names []string) (_ []experiments.Column, err error) {
	catalog := a.catalog()
	columns := make([]experiments.Column, len(names))
	for i, name := range names {
		if columns[i], err = catalog.Column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// readLines reads a file, or standard input if the path is "-".
func readLines(path string, stdin io.Reader) ([]corpus.Sentence, error) {
	if path == "-" {
		return corpus.ReadSentences(stdin, nameOf(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return corpus.ReadSentences(file, path)
}

func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// assess applies metrics one after another, each with all the cores.
func assess(ctx context.Context, progress io.Writer, metrics []experiments.Metric, data *corpus.Dataset, level corpus.Level, outputs []corpus.Sentence) (map[string]runlog.Assessment, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	display := newDisplay(progress)
	defer display.close()
	threads := func() int { return runtime.GOMAXPROCS(0) }
	byMetric := map[string]runlog.Assessment{}
	for _, metric := range metrics {
		judge, label := runs.NewJudge(metric, data, cache), "prepare "+metric.Name
		err := judge.Prepare(ctx, threads, func(done float64) { display.set(label, done) })
		display.remove(label)
		if err == nil {
			byMetric[metric.Name], err = judge.Assess(ctx, runs.AtLevel(data.Test, level), outputs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", metric.Name, err)
		}
	}
	return byMetric, nil
}

func writeScores(w io.Writer, columns []experiments.Column, byMetric map[string]runlog.Assessment, asJSON bool) error {
	if asJSON {
		scores := map[string]float64{}
		for _, c := range columns {
			scores[c.Name] = byMetric[c.Metric.Name].Scores[c.Name]
		}
		return json.NewEncoder(w).Encode(scores)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range columns {
		assessment := byMetric[c.Metric.Name]
		fmt.Fprintf(table, "%s\t%7.3f\t%s\n", c.Name, assessment.Scores[c.Name], assessment.Signature)
	}
	return table.Flush()
}
