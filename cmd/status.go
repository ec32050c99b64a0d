package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func statusCommand() *cobra.Command {
	var (
		out         string
		all, asJSON bool
	)
	c := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show which runs are done, running, interrupted or failed, and why",
		Example: `  ctrltext status
  ctrltext status paper --all`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			statuses, err := readStatuses(c, out, args)
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(c.OutOrStdout()).Encode(statuses)
			default:
				return writeStatuses(c.OutOrStdout(), statuses, all)
			}
		},
	}
	outFlag(c, &out)
	c.Flags().BoolVar(&all, "all", false, "list every run, and not only those that are running or have stopped")
	c.Flags().BoolVar(&asJSON, "json", false, "print every run as {experiment, dataset, system, seed, run, state, reason, log}")
	return c
}

// openPolled opens a log with news of its Slurm jobs, if any can be had.
func openPolled(c *cobra.Command, out string) (*runlog.Log, error) {
	log, err := runlog.Open(c.Context(), out)
	if err != nil {
		return nil, err
	}
	if _, err := runs.Poll(c.Context(), log); err != nil {
		fmt.Fprintln(c.ErrOrStderr(), "ctrltext: the states of runs may be out of date:", err)
	}
	return log, nil
}

// readStatuses reads those of the named experiments, or of all.
func readStatuses(c *cobra.Command, out string, names []string) ([]runs.Status, error) {
	log, err := openPolled(c, out)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	standings, standingsErr := log.Standings(c.Context())
	jobs, jobsErr := log.Jobs(c.Context())
	if err := errors.Join(standingsErr, jobsErr); err != nil {
		return nil, err
	}
	statuses := []runs.Status{}
	for _, s := range standings {
		if len(names) == 0 || s.Experiment == names[0] {
			statuses = append(statuses, runs.StatusOf(out, s, jobs[s.Work]))
		}
	}
	if len(statuses) == 0 && len(names) > 0 {
		return nil, log.Lacks(c.Context(), names[0])
	}
	return statuses, nil
}

// The states in the order that they are counted in. Runs in the first few are always listed.
var (
	listedStates = []runlog.State{runlog.Running, runlog.Interrupted, runlog.Failed}
	allStates    = slices.Concat([]runlog.State{runlog.Done, runs.Unscored}, listedStates, []runlog.State{runs.Queued, runlog.Planned})
)

func writeStatuses(w io.Writer, statuses []runs.Status, all bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for len(statuses) > 0 {
		n := slices.IndexFunc(statuses, func(s runs.Status) bool { return s.Experiment != statuses[0].Experiment })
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

func countStates(statuses []runs.Status) string {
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

func writeStatus(w io.Writer, s runs.Status) {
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
