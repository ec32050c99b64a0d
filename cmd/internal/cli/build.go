package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/build"
	"github.com/ctrltext/ctrltext/corpus/format"
)

func buildCommand() *cobra.Command {
	var (
		options    build.Options
		dir        string
		difference uint8
		splits     [3]string
	)
	command := &cobra.Command{
		Use: "build (FILE | --train FILE --dev FILE --test FILE) --out DIR",
		Example: "  ctrltext data build cafes.csv --out cafes\n  ctrltext data build games.json --out games\n" +
			"  ctrltext data build --train train.csv --dev valid.csv --test test.csv --out viggo",
		Short: "Make a dataset from CSV files of records or of sentences to rewrite, or from RotoWire's JSON",
		Long: `Make a dataset that a spec can name, from one file or from those of its own splits.
FILE.json holds RotoWire's games. Any other FILE is CSV with one sentence a row. Its
record is either in a column mr, as in "name[The Mill], food[Thai]", or in one column a
field, and each reference is retrieved from the training split. Sentences to rewrite
are in a column source, with their answers in text and their levels in control.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if dir == "" {
				return fmt.Errorf("name the dataset's folder; usage: %s", c.UseLine())
			}
			paths, err := sourceFiles(args, splits, &options)
			if err := cmp.Or(err, format.CheckVacant(dir)); err != nil {
				return err
			}
			options.TypeDifference = build.Usual
			if c.Flags().Changed("type-difference") {
				options.TypeDifference = int(difference)
			}
			r, err := build.Files(c.Context(), options, paths...)
			if err != nil {
				return err
			}
			if err := r.Save(dir); err != nil {
				return err
			}
			_, err = io.WriteString(c.OutOrStdout(), summary(r, dir))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&dir, "out", "", "the dataset's folder, which must be new or empty")
	flags.Uint8Var(&difference, "type-difference", 0,
		"the least number of tuples that a record and its reference's record leave unmatched (default 1 for RotoWire and 2 for CSV, or less if the data needs it)")
	flags.StringVar(&options.TextColumn, "text", "", "the column of sentences (default ref, text or sentence)")
	flags.StringVar(&options.EntityColumn, "entity", "", "the field that each record is about (default name, or else the first)")
	flags.StringSliceVar(&options.SkipColumns, "skip", nil, "columns that are not fields of the record, such as id,notes")
	flags.StringVar(&splits[0], "train", "", "the file of the training split, where the data has its own splits")
	flags.StringVar(&splits[1], "dev", "", "with --train, the file of the dev split; otherwise its percentage of FILE (default 15)")
	flags.StringVar(&splits[2], "test", "", "with --train, the file of the test split; otherwise its percentage of FILE (default 15)")
	flags.Uint64Var(&options.Seed, "seed", 1, "the seed of splitting and retrieval")
	return command
}

// sourceFiles returns the files of the three splits, or else the one to split, and then sets its percentages.
func sourceFiles(args []string, splits [3]string, o *build.Options) ([]string, error) {
	errChoice := errors.New("give one FILE to split, or all of --train FILE --dev FILE --test FILE")
	if len(args) == 0 {
		if slices.Contains(splits[:], "") {
			return nil, errChoice
		}
		return splits[:], nil
	}
	var devErr, testErr error
	o.DevPercent, devErr = strconv.Atoi(cmp.Or(splits[1], "15"))
	o.TestPercent, testErr = strconv.Atoi(cmp.Or(splits[2], "15"))
	if splits[0] != "" || devErr != nil || testErr != nil {
		return nil, fmt.Errorf("%w; with one FILE, --dev and --test are whole percentages", errChoice)
	}
	return args, nil
}

func summary(r *build.Result, dir string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Read %s.\n", r.Source)
	if r.Dropped > 0 {
		fmt.Fprintf(&b, "Left out %d sentences that name nothing in the tables, or are too long.\n", r.Dropped)
	}
	fmt.Fprintf(&b, "Wrote %d train, %d dev and %d test instances to %s", len(r.Splits[0]), len(r.Splits[1]), len(r.Splits[2]), dir)
	if r.Task == corpus.Describe {
		fmt.Fprintf(&b, ", with a type difference of at least %d", r.TypeDifference)
	}
	b.WriteString(".\n")
	for _, share := range r.Stats.Shares() {
		fmt.Fprintln(&b, share)
	}
	return b.String()
}
