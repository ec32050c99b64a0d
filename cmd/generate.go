package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/typed"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/runs"
)

func (a App) generateCommand() *cobra.Command {
	var (
		choice  runChoice
		request typed.Request
		file    string
	)
	c := &cobra.Command{
		Use:   "generate [NAME] --system S (--record R --reference Y | --file F)",
		Short: "Apply a trained system to your own records and references",
		Long: "Apply a trained system to your own records and references.\n\n" +
			"NAME is the experiment that trained it, and is reproduce by default.",
		Example: `  ctrltext generate --system lstm+cover --dataset nba \
    --record "PLAYER: LeBron James, PTS: 20, AST: 10" --reference "Kobe easily dropped 30 points."`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			choice.experiment, choice.anySeed = append(args, "reproduce")[0], !c.Flags().Changed("seed")
			run, err := a.findRun(c.Context(), c.ErrOrStderr(), choice)
			if err != nil {
				return err
			}
			w := writer{run, typed.For(run.Data)}
			var lines []*corpus.Input
			if c.Flags().Changed("file") {
				lines, err = w.readFile(file, c.InOrStdin())
			} else {
				lines = make([]*corpus.Input, 1)
				lines[0], err = w.read(request)
			}
			if err != nil {
				return err
			}
			return w.answer(c.Context(), c.OutOrStdout(), lines)
		},
	}
	flags := c.Flags()
	outFlag(c, &choice.out)
	flags.StringVar(&choice.system, "system", "", "the row of the experiment's table")
	flags.StringVar(&choice.dataset, "dataset", "", "the dataset, or folder, that it learnt from (default: the experiment's only one)")
	flags.Uint64Var(&choice.seed, "seed", 0, "the run's seed (default: the first that has finished)")
	flags.StringVar(&request.Record, "record", "", `the content, as "TYPE: value, TYPE: value"`)
	flags.StringVar(&request.Reference, "reference", "", "the sentence whose style is wanted")
	flags.StringVar(&request.ReferenceRecord, "reference-record", "", "the reference's own record, which some systems need")
	flags.StringVar(&file, "file", "", `one "RECORD | REFERENCE" a line (may be -)`)
	c.MarkFlagsOneRequired("record", "file")
	c.MarkFlagsRequiredTogether("record", "reference")
	c.MarkFlagsMutuallyExclusive("file", "record")
	c.MarkFlagsMutuallyExclusive("file", "reference-record")
	return c
}

// A writer answers typed requests with a finished run.
type writer struct {
	run    runs.Finished
	reader typed.Reader
}

func (w writer) read(request typed.Request) (*corpus.Input, error) {
	in, err := w.reader.Input(request)
	switch {
	case err != nil:
		return nil, err
	case !w.run.Method.NeedsReferenceRecord:
		in.ReferenceRecord = nil
	case in.ReferenceRecord == nil:
		return nil, errors.New(`this system needs the reference's own record too; give --reference-record, or in a file "| REFERENCE RECORD"`)
	}
	return &in, nil
}

// readFile returns an input for each line, and nil for an empty one.
func (w writer) readFile(path string, stdin io.Reader) ([]*corpus.Input, error) {
	lines, err := readLines(path, stdin)
	if err != nil {
		return nil, err
	}
	inputs := make([]*corpus.Input, len(lines))
	for i, line := range lines {
		if len(line) == 0 {
			continue
		}
		request, err := typed.ParseLine(line.String())
		if err == nil {
			inputs[i], err = w.read(request)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", nameOf(path), i+1, err)
		}
	}
	return inputs, nil
}

// answer writes a line for each line, so that the two can be set side by side.
func (w writer) answer(ctx context.Context, stdout io.Writer, lines []*corpus.Input) error {
	var inputs []corpus.Input
	for _, in := range lines {
		if in != nil {
			inputs = append(inputs, *in)
		}
	}
	if len(inputs) == 0 {
		return errors.New("the file has no records")
	}
	outputs, err := w.run.Write(ctx, inputs)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, in := range lines {
		if in != nil {
			text.WriteString(w.reader.Plain(outputs[0]))
			outputs = outputs[1:]
		}
		text.WriteByte('\n')
	}
	_, err = io.WriteString(stdout, text.String())
	return err
}
