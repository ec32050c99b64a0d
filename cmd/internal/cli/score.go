package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) scoreCommand() *cobra.Command {
	var (
		dataset, level      string
		specFile            string
		metrics             []string
		split               = "test"
		asJSON, perSentence bool
		device              experiments.Device
	)
	c := &cobra.Command{
		Use:   "score FILE --dataset D",
		Short: "Score a file of outputs against a test split (FILE may be -)",
		Long: "Score a file of outputs against a test split.\n\n" +
			"They may be ordinary text. FILE has one a line, in order, or if it is named .jsonl, .csv or\n" +
			".tsv, an id and a sentence for each. It may be -, for standard input.",
		Example: `  ctrltext score theirs.txt --dataset nba --metrics style_bleu,recall`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			ctx, stderr := c.Context(), c.ErrOrStderr()
			source, err := a.Dataset(dataset, ".")
			if err != nil {
				return err
			}
			s := new(spec.Spec)
			if specFile != "" {
				if s, err = spec.Load(specFile, a.Catalog); err != nil {
					return err
				}
			}
			defer s.Close()
			columns, err := a.columns(metrics, s.Columns, source.Info, corpus.Control(level))
			if err != nil {
				return err
			}
			file, err := readOutputs(args[0], c.InOrStdin())
			if err != nil {
				return err
			}
			loaded, err := loadFor(ctx, stderr, &spec.Spec{Datasets: []datasets.Source{source}, Columns: columns})
			if err != nil {
				return err
			}
			data, outside := loaded[0], experiments.Method{}
			instances := runs.WithControl(data.Split(split), corpus.Control(level))
			inputs := runs.InputsFor(outside, instances)
			outputs, err := file.For(inputs)
			if err != nil {
				return err
			}
			scores := scored{inputs: inputs, misfit: text.Misfit(inputs, outputs)}
			machine, err := a.machine(device)
			if err != nil {
				return err
			}
			a := assessor{stderr: stderr, machine: machine, data: data, all: perSentence, optional: len(metrics) == 0}
			if scores.byMetric, err = a.assess(ctx, spec.MetricsOf(columns), runs.Read(outside, data, instances, outputs)); err != nil {
				return err
			}
			scores.columns = slices.DeleteFunc(columns, func(c spec.Column) bool { return scores.byMetric[c.Metric.Name].Scores == nil })
			if scores.misfit {
				fmt.Fprintf(stderr, "warning: in %s, the %s\n", file.Name, text.MisfitNote)
			}
			switch {
			case perSentence:
				return scores.writeSentences(c.OutOrStdout())
			case asJSON:
				return scores.writeJSON(c.OutOrStdout())
			}
			return scores.writeTable(c.OutOrStdout())
		},
	}
	c.Flags().StringVar(&dataset, "dataset", "", "the dataset, or folder, whose inputs the outputs answer")
	choiceFlag(c, "split", &split, "the part of the data", "dev", "test")
	c.Flags().StringSliceVar(&metrics, "metrics", nil, "the `scores` to print (default: the dataset's usual ones)")
	c.Flags().StringVar(&specFile, "spec", "", "take the scores of this `spec`, with any metrics that it defines")
	c.Flags().BoolVar(&asJSON, "json", false, `print {"metric": number}`)
	c.Flags().BoolVar(&perSentence, "sentences", false, `print {"id": …, "metric": number} for each sentence`)
	c.Flags().StringVar(&level, "level", "", "the level that the outputs were asked for, such as mid")
	deviceFlag(c, &device)
	cobra.CheckErr(c.MarkFlagRequired("dataset"))
	return c
}

// columns finds the named scores, or else those of a spec or the usual ones, if they apply at a control.
func (a Program) columns(names []string, ofSpec []spec.Column, data corpus.Info, control corpus.Control) (_ []spec.Column, err error) {
	if err := data.CheckAsking(control); err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	lacksControl := func(c spec.Column) bool { return c.NeedsControl(data) && control == "" }
	if len(names) == 0 {
		if len(ofSpec) == 0 {
			ofSpec = a.Usual(data)
		}
		return slices.DeleteFunc(slices.Clone(ofSpec), func(c spec.Column) bool { return lacksControl(c) || c.Check(data) != nil }), nil
	}
	columns := make([]spec.Column, len(names))
	for i, name := range names {
		if j := slices.IndexFunc(ofSpec, func(c spec.Column) bool { return c.Name == name }); j >= 0 {
			columns[i] = ofSpec[j]
		} else {
			columns[i], err = a.Column(name)
		}
		if err == nil {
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

func readOutputs(path string, stdin io.Reader) (format.Outputs, error) {
	if path == "-" {
		return format.ReadOutputLines(stdin, nameOf(path))
	}
	return format.ReadOutputs(path)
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

type assessor struct {
	stderr  io.Writer
	machine runs.Machine
	data    *corpus.Dataset
	// all overrides a costly metric's sample, and optional leaves out a metric whose files cannot be had.
	all, optional bool
}

// assess applies metrics one after another, each with all the cores.
func (a assessor) assess(ctx context.Context, metrics []experiments.Metric, outputs runs.Reading) (map[string]runlog.Assessment, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	display := progress.New(a.stderr)
	defer display.Close()
	byMetric := map[string]runlog.Assessment{}
	for _, metric := range metrics {
		judge, label := runs.NewJudge(metric, a.data, cache).On(a.machine), "prepare "+metric.Name
		res := runs.Alone(a.machine.Cores)
		res.Progress = func(done float64) { display.Set(label, done) }
		err := judge.Prepare(ctx, res)
		display.Remove(label)
		switch {
		case a.optional && runs.IsLack(metric, err):
			_, err = fmt.Fprintf(a.stderr, "warning: %s is left out: %v\n", metric.Name, err)
		case err != nil:
		case a.all:
			byMetric[metric.Name], err = judge.AssessAll(ctx, outputs)
		default:
			byMetric[metric.Name], err = judge.Assess(ctx, outputs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", metric.Name, err)
		}
	}
	return byMetric, nil
}

// scored is what the metrics have made of a file.
type scored struct {
	columns  []spec.Column
	inputs   []corpus.Input
	byMetric map[string]runlog.Assessment
	misfit   bool
}

func (s scored) writeJSON(w io.Writer) error {
	scores := map[string]float64{}
	for _, c := range s.columns {
		scores[c.Name] = s.byMetric[c.Metric.Name].Scores[c.Name]
	}
	return json.NewEncoder(w).Encode(scores)
}

func (s scored) writeTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range s.columns {
		assessment := s.byMetric[c.Metric.Name]
		fmt.Fprintf(table, "%s\t%7.3f\t%s\n", c.Name, assessment.Scores[c.Name], assessment.Signature)
	}
	if s.misfit {
		fmt.Fprintf(table, "%s These %s.\n", reports.MisfitMark, text.MisfitNote)
	}
	return table.Flush()
}

// writeSentences writes null where a plugin's score is undefined for a sentence alone.
func (s scored) writeSentences(w io.Writer) error {
	lines := bufio.NewWriter(w)
	for i, in := range s.inputs {
		fmt.Fprintf(lines, `{"id":%q`, in.ID)
		for _, c := range s.columns {
			name, _ := json.Marshal(c.Name) // Strings always encode.
			value, err := json.Marshal(c.Value(s.byMetric[c.Metric.Name].Verdicts[i].Stats))
			if err != nil {
				value = []byte("null")
			}
			fmt.Fprintf(lines, ",%s:%s", name, value)
		}
		fmt.Fprintln(lines, "}")
	}
	return lines.Flush()
}
