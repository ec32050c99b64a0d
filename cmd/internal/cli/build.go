package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/corpus/build"
	"github.com/ctrltext/ctrltext/corpus/format"
)

func buildCommand() *cobra.Command {
	var (
		options    build.Options
		dir        string
		difference uint8
	)
	command := &cobra.Command{
		Use:     "build FILE --out DIR",
		Example: "  ctrltext data build cafes.csv --out cafes\n  ctrltext data build games.json --out games",
		Short:   "Make a dataset from RotoWire's JSON, or from a CSV file of records and sentences",
		Long: `Make a dataset that a spec can name, as the paper's section 5 and appendix A do.

FILE.json holds RotoWire's games. Any other FILE is CSV with one sentence a row, and
its record either in a column mr, as in "name[The Mill], food[Thai]", or in one
column a field. Each reference is retrieved from the training split.`,
		Args: oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			if dir == "" {
				return fmt.Errorf("name the dataset's folder; usage: %s", c.UseLine())
			}
			if err := format.CheckVacant(dir); err != nil {
				return err
			}
			options.TypeDifference = build.Usual
			if c.Flags().Changed("type-difference") {
				options.TypeDifference = int(difference)
			}
			r, err := build.File(c.Context(), args[0], options)
			if err != nil {
				return err
			}
			if err := format.Save(dir, r.Train, r.Dev, r.Test); err != nil {
				return err
			}
			out := c.OutOrStdout()
			fmt.Fprintf(out, "Read %s.\n", r.Source)
			if r.Dropped > 0 {
				fmt.Fprintf(out, "Left out %d sentences that name nothing in the tables, or are too long.\n", r.Dropped)
			}
			_, err = fmt.Fprintf(out, "Wrote %d train, %d dev and %d test instances to %s, with a type difference of at least %d.\n",
				len(r.Train), len(r.Dev), len(r.Test), dir, r.TypeDifference)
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
	flags.IntVar(&options.DevPercent, "dev", 15, "the percentage of instances for the dev split")
	flags.IntVar(&options.TestPercent, "test", 15, "the percentage of instances for the test split")
	flags.Uint64Var(&options.Seed, "seed", 1, "the seed of splitting and retrieval")
	return command
}
