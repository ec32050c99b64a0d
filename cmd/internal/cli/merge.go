package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/folder"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func mergeCommand() *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "merge SRC",
		Short: "Add another output folder's runs, scores and ratings to this one",
		Long: "Add another output folder's runs, scores, ratings, models and judges to this one.\n\n" +
			"SRC is only read, and merging it again changes nothing. Where the two differ, both are kept and the conflict is named.",
		Example: "  ctrltext merge from-cluster --out out",
		Args:    oneArgument,
		RunE:    func(c *cobra.Command, args []string) error { return merge(c.Context(), c.OutOrStdout(), args[0], out) },
	}
	outFlag(c, &out)
	return c
}

func merge(ctx context.Context, w io.Writer, source, out string) error {
	from, _ := os.Stat(source)
	if to, err := os.Stat(out); err == nil && os.SameFile(from, to) {
		return fmt.Errorf("%s is the output folder itself; --out names the one to add it to", source)
	}
	snapshot, err := runlog.TakeSnapshot(ctx, source)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	log, err := runlog.Create(ctx, out)
	if err != nil {
		return err
	}
	defer log.Close()
	merged, err := log.Merge(ctx, snapshot)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "New from %s: %d finished runs, %d scores and %d answers.\n", source, merged.Runs, merged.Scores, merged.Answers)
	for _, conflict := range merged.Conflicts {
		fmt.Fprintln(w, "conflict:", conflict)
	}
	if err := folder.CopyFiles(out, source, merged); err != nil {
		return err
	}
	return publishAll(ctx, w, log)
}

// publishAll also says which experiments lack scores, as one does whose runs had different judges.
func publishAll(ctx context.Context, w io.Writer, log *runlog.Log) error {
	names, err := log.Experiments(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the experiment %q cannot name a report's folder", name)
		}
		report, err := newPublisher(ctx, log, name).refresh(ctx)
		if err != nil {
			return err
		}
		if progress := report.Progress(); progress != "" {
			fmt.Fprintf(w, "%s: %s Running its spec does the rest.\n", name, progress)
		}
	}
	return nil
}
