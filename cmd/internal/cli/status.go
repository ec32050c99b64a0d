package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/folder"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

func (a Program) statusCommand() *cobra.Command {
	var all, asJSON bool
	c := &cobra.Command{
		Use:     "status [NAME]",
		Short:   "Show which runs are done, running, interrupted, failed or stale, and why",
		Example: "  ctrltext status\n  ctrltext status paper --all",
		Args:    cobra.MaximumNArgs(1),
	}
	c.Flags().BoolVar(&all, "all", false, "list every run, and not only those that are running or have stopped")
	c.Flags().BoolVar(&asJSON, "json", false, "print every run as {experiment, dataset, system, seed, run, state, reason, log}")
	return a.onResults(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		jobs, statuses := poll(c, log), []folder.Status{}
		standings, err := log.Standings(ctx)
		if err != nil {
			return err
		}
		for _, s := range standings {
			if len(args) == 0 || s.Experiment == args[0] {
				statuses = append(statuses, folder.StatusOf(log.Dir(), s, jobs[s.Work]))
			}
		}
		switch {
		case len(statuses) == 0 && len(args) > 0:
			return log.Lacks(ctx, args[0])
		case asJSON:
			return json.NewEncoder(c.OutOrStdout()).Encode(statuses)
		}
		return writeStatuses(c.OutOrStdout(), statuses, all)
	})
}

// poll returns a log's Slurm jobs, with news of them if any can be had.
func poll(c *cobra.Command, log *runlog.Log) map[string]runlog.Job {
	jobs, err := slurm.Poll(c.Context(), log)
	if err != nil {
		fmt.Fprintln(c.ErrOrStderr(), "ctrltext: the states of runs may be out of date:", err)
	}
	return jobs
}

// The states in the order that they are counted in. Runs in the first few are always listed.
var (
	listedStates = []runlog.State{runlog.Running, runlog.Interrupted, runlog.Failed, runlog.Stale}
	allStates    = slices.Concat([]runlog.State{runlog.Done, folder.Unscored}, listedStates, []runlog.State{folder.Queued, runlog.Planned})
)

func writeStatuses(w io.Writer, statuses []folder.Status, all bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for len(statuses) > 0 {
		n := slices.IndexFunc(statuses, func(s folder.Status) bool { return s.Experiment != statuses[0].Experiment })
		if n < 0 {
			n = len(statuses)
		}
		fmt.Fprintf(table, "%s: %s\n", statuses[0].Experiment, countStates(statuses[:n]))
		for _, s := range statuses[:n] {
			if all || slices.Contains(listedStates, s.State) {
				writeStatus(table, s)
			}
		}
		statuses = statuses[n:]
	}
	return table.Flush()
}

func countStates(statuses []folder.Status) string {
	counts := map[runlog.State]int{}
	for _, s := range statuses {
		counts[s.State]++
	}
	var parts []string
	for _, state := range allStates {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", state))
		}
	}
	return strings.Join(parts, ", ")
}

func writeStatus(w io.Writer, s folder.Status) {
	seed := ""
	if s.Seed != nil {
		seed = fmt.Sprint("seed ", *s.Seed)
	}
	reason, _, _ := strings.Cut(s.Reason, "\n")
	if s.Log != "" {
		reason += " (log: " + s.Log + ")"
	}
	fmt.Fprintf(w, "  %s\t%s\t%s\t%s\t%s\n", s.State, s.Dataset, s.System, seed, strings.TrimSpace(reason))
}
