package cli

import (
	"cmp"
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

func (a Program) generateCommand() *cobra.Command {
	var (
		choice  runChoice
		request typed.Request
		file    string
	)
	c := &cobra.Command{
		Use:   "generate [NAME] (--system S --record R --reference Y | --level L --sentence X | --file F)",
		Short: "Apply a trained system to your own records and sentences",
		Long: "Apply a trained system to your own records and sentences.\n\n" +
			"NAME is the experiment that trained it. By default it is reproduce, or with --sentence or --level formalization.",
		Example: `  ctrltext generate --system lstm+cover --dataset nba \
    --record "PLAYER: LeBron James, PTS: 20, AST: 10" --reference "Kobe easily dropped 30 points."
  ctrltext generate --level high --sentence "The kids tried to buy a big car."`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			flags := c.Flags()
			choice.experiment = append(args, "reproduce")[0]
			if flags.Changed("sentence") || choice.level != "" {
				choice.formalize(len(args) > 0)
			}
			run, err := a.findRun(c.Context(), c.ErrOrStderr(), choice)
			if err != nil {
				return err
			}
			w := writer{run, typed.For(run.Data), corpus.Control(choice.level)}
			if needed := run.Method.Needs.Controls; len(needed) > 0 && w.level == "" && run.Run.Control == "" {
				return fmt.Errorf("%s needs a --level, such as %s", choice.system, needed[0])
			}
			var lines []*question
			switch {
			case flags.Changed("file"):
				lines, err = w.readFile(file, c.InOrStdin())
			case flags.Changed("sentence") && run.Data.Task == corpus.Describe:
				err = fmt.Errorf("%s has records, so give --record and --reference", run.Data.Name)
			case flags.Changed("record") && run.Data.Task == corpus.Rewrite:
				err = fmt.Errorf("%s has no records, so give --sentence", run.Data.Name)
			default:
				lines = make([]*question, 1)
				lines[0], err = w.read(request)
			}
			if err != nil {
				return err
			}
			return w.answer(c.Context(), c.OutOrStdout(), lines)
		},
	}
	flags := c.Flags()
	choice.addFlags(c)
	flags.StringVar(&request.Record, "record", "", `the content, as "TYPE: value, TYPE: value"`)
	flags.StringVar(&request.Reference, "reference", "", "the sentence whose style is wanted")
	flags.StringVar(&request.ReferenceRecord, "reference-record", "", "the reference's own record, which some systems need")
	flags.StringVar(&request.Reference, "sentence", "", "the sentence to formalize")
	flags.StringVar(&choice.level, "level", "", "how to rewrite it, such as mid or high")
	flags.StringVar(&file, "file", "", `one "RECORD | REFERENCE", or one sentence to formalize, a line (may be -)`)
	deviceFlag(c, &choice.device)
	c.MarkFlagsOneRequired("record", "sentence", "file")
	c.MarkFlagsRequiredTogether("record", "reference")
	c.MarkFlagsMutuallyExclusive("record", "sentence", "file")
	c.MarkFlagsMutuallyExclusive("reference-record", "sentence", "file")
	c.MarkFlagsMutuallyExclusive("record", "level")
	return c
}

// formalize completes the choice of a row that rewrites sentences.
func (c *runChoice) formalize(named bool) {
	const shipped = "formalization" // the spec, and its first dataset
	if !named {
		c.experiment = shipped
	}
	if c.experiment == shipped {
		c.dataset = cmp.Or(c.dataset, shipped)
	}
	c.system = cmp.Or(c.system, "with-predictor")
}

// A writer answers typed requests with a finished run.
type writer struct {
	run    runs.Finished
	reader typed.Reader
	level  corpus.Control
}

// A question is an input, with its reference as it was typed.
type question struct {
	corpus.Input
	typed string
}

func (w writer) read(request typed.Request) (*question, error) {
	in, err := w.reader.Input(request)
	switch {
	case err != nil:
		return nil, err
	case w.run.Method.NeedsReferenceRecord && in.ReferenceRecord == nil:
		return nil, errors.New(`this system needs the reference's own record too; give --reference-record, or in a file "| REFERENCE RECORD"`)
	}
	in.Control = w.level
	return &question{in, request.Reference}, nil
}

// readFile returns an input for each line, and nil for an empty one.
func (w writer) readFile(path string, stdin io.Reader) ([]*question, error) {
	lines, err := readLines(path, stdin)
	if err != nil {
		return nil, err
	}
	inputs := make([]*question, len(lines))
	for i, line := range lines {
		if len(line) == 0 {
			continue
		}
		request, err := w.reader.ParseLine(line.String())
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
func (w writer) answer(ctx context.Context, stdout io.Writer, lines []*question) error {
	var inputs []corpus.Input
	for _, in := range lines {
		if in != nil {
			inputs = append(inputs, in.Input)
		}
	}
	if len(inputs) == 0 {
		return errors.New("the file is empty")
	}
	outputs, err := w.run.Write(ctx, inputs)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, in := range lines {
		if in != nil {
			text.WriteString(w.reader.Answer(in.typed, outputs[0]))
			outputs = outputs[1:]
		}
		text.WriteByte('\n')
	}
	_, err = io.WriteString(stdout, text.String())
	return err
}
