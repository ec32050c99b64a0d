package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// addCompletions goes by the words of each command's usage, and the names of its flags.
func (a Program) addCompletions(c *cobra.Command) {
	switch {
	case strings.Contains(c.Use, "SPEC"):
		c.ValidArgsFunction = offer(func(*cobra.Command) []string { return spec.Shipped() })
	case strings.Contains(c.Use, "NAME"):
		c.ValidArgsFunction = offer(loggedExperiments)
	case strings.Contains(c.Use, "DATASET"):
		c.ValidArgsFunction = offer(a.datasetNames)
	case strings.HasSuffix(c.Use, "A B"):
		c.ValidArgsFunction = offer(loggedSystems)
	}
	for flag, words := range map[string]func(*cobra.Command) []string{"dataset": a.datasetNames, "system": loggedSystems} {
		if c.Flags().Lookup(flag) != nil {
			cobra.CheckErr(c.RegisterFlagCompletionFunc(flag, offer(words)))
		}
	}
	for _, sub := range c.Commands() {
		a.addCompletions(sub)
	}
}

// offer completes some words. The shell offers files where none fits.
func offer(words func(*cobra.Command) []string) cobra.CompletionFunc {
	return func(c *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(words(c), func(word string) bool { return !strings.HasPrefix(word, typed) }), cobra.ShellCompDirectiveDefault
	}
}

func (a Program) datasetNames(*cobra.Command) (names []string) {
	for _, data := range a.Datasets {
		names = append(names, data.Name)
	}
	return names
}

// fromLog collects words for each experiment. A shell has nowhere to show an error, so
// there are then none.
func fromLog(c *cobra.Command, wordsOf func(log *runlog.Log, experiment string) []string) (words []string) {
	out, _ := c.Flags().GetString("out")
	log, err := runlog.Open(c.Context(), out)
	if err != nil {
		return nil
	}
	defer log.Close()
	names, _ := log.Experiments(c.Context())
	for _, name := range names {
		words = append(words, wordsOf(log, name)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func loggedExperiments(c *cobra.Command) []string {
	return fromLog(c, func(_ *runlog.Log, name string) []string { return []string{name} })
}

func loggedSystems(c *cobra.Command) []string {
	return fromLog(c, func(log *runlog.Log, name string) (systems []string) {
		e, _ := log.Experiment(c.Context(), name)
		for _, table := range e.Tables {
			for _, row := range table.Rows {
				systems = append(systems, row.System)
			}
		}
		return systems
	})
}
