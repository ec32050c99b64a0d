package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) scoreCommand() *cobra.Command {
	var (
		dataset string
		metrics []string
		asJSON  bool
		level   string
	)
	c := &cobra.Command{
		Use:     "score FILE --dataset D",
		Short:   "Score one output a line against a test split (FILE may be -)",
		Example: `  ctrltext score theirs.txt --dataset nba --metrics style_bleu,recall`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			source, err := a.Dataset(dataset, ".")
			if err != nil {
				return err
			}
			columns, err := a.columns(metrics, source.Info, corpus.Control(level))
			if err != nil {
				return err
			}
			sentences, err := readLines(args[0], c.InOrStdin())
			if err != nil {
				return err
			}
			loaded, err := load(c.Context(), c.ErrOrStderr(), []datasets.Source{source}, nil)
			if err != nil {
				return err
			}
			if err := format.CheckCount(nameOf(args[0]), len(sentences), dataset, len(loaded[0].Test)); err != nil {
				return err
			}
			byMetric, err := assess(c.Context(), c.ErrOrStderr(), spec.MetricsOf(columns), loaded[0], corpus.Control(level), sentences)
			if err != nil {
				return err
			}
			return writeScores(c.OutOrStdout(), columns, byMetric, asJSON)
		},
	}
	c.Flags().StringVar(&dataset, "dataset", "", "the dataset, or folder, whose test split the outputs answer")
	c.Flags().StringSliceVar(&metrics, "metrics", nil, "the `scores` to print (default: the dataset's usual ones)")
	c.Flags().BoolVar(&asJSON, "json", false, `print {"metric": number}`)
	c.Flags().StringVar(&level, "level", "", "the level that the outputs were asked for, such as mid")
	cobra.CheckErr(c.MarkFlagRequired("dataset"))
	return c
}

// columns finds the named scores, or else the usual ones that apply at a control.
func (a Program) columns(names []string, data corpus.Info, control corpus.Control) (_ []spec.Column, err error) {
	if err := data.CheckControl(control); err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	lacksControl := func(c spec.Column) bool { return c.NeedsControl() && control == "" }
	if len(names) == 0 {
		return slices.DeleteFunc(a.Usual(data), lacksControl), nil
	}
	columns := make([]spec.Column, len(names))
	for i, name := range names {
		if columns[i], err = a.Column(name); err == nil {
			err = columns[i].Check(data)
		}
		if err == nil && lacksControl(columns[i]) {
			err = fmt.Errorf("the metric %s needs the --level that the outputs were asked for", name)
		}
		if err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// readLines reads a file, or standard input if the path is "-".
func readLines(path string, stdin io.Reader) ([]corpus.Sentence, error) {
	if path == "-" {
		return format.ReadSentences(stdin, nameOf(path))
	}
	return format.ReadSentenceFile(path)
}

func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// assess applies metrics one after another, each with all the cores.
func assess(ctx context.Context, stderr io.Writer, metrics []experiments.Metric, data *corpus.Dataset, level corpus.Control, outputs []corpus.Sentence) (map[string]runlog.Assessment, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	display := progress.New(stderr)
	defer display.Close()
	byMetric := map[string]runlog.Assessment{}
	for _, metric := range metrics {
		judge, label := runs.NewJudge(metric, data, cache), "prepare "+metric.Name
		res := runs.Alone(runtime.GOMAXPROCS(0))
		res.Progress = func(done float64) { display.Set(label, done) }
		err := judge.Prepare(ctx, res)
		display.Remove(label)
		if err == nil {
			byMetric[metric.Name], err = judge.Assess(ctx, runs.WithControl(data.Test, level), outputs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", metric.Name, err)
		}
	}
	return byMetric, nil
}

func writeScores(w io.Writer, columns []spec.Column, byMetric map[string]runlog.Assessment, asJSON bool) error {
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
