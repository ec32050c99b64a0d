package render

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A system is a row's name within an experiment.
type system struct {
	report *reports.Report
	name   string
}

func (s system) String() string { return s.report.Name + "/" + s.name }

// findSystems looks up a baseline and some others, each SYSTEM or EXPERIMENT/SYSTEM. A name that several
// experiments use is taken from the one that has the baseline too, and the baseline's from the one that has the next.
func findSystems(ctx context.Context, log *runlog.Log, names []string) ([]system, error) {
	all, err := loggedSystems(ctx, log)
	if err != nil {
		return nil, err
	}
	named := func(name string) []system {
		return reports.Filter(all, func(s system) bool { return s.name == name || s.String() == name })
	}
	choose := func(name, other string) (system, error) {
		found, others := named(name), named(other)
		together := reports.Filter(found, func(s system) bool {
			return slices.ContainsFunc(others, func(o system) bool { return o.report == s.report })
		})
		switch {
		case len(found) == 0:
			return system{}, fmt.Errorf("unknown system %q; choose from %s", name, list(all))
		case len(found) == 1:
			return found[0], nil
		case len(together) == 1:
			return together[0], nil
		}
		return system{}, fmt.Errorf("several experiments have %q; choose from %s", name, list(found))
	}
	systems := make([]system, len(names))
	systems[0], err = choose(names[0], names[1])
	for i := 1; i < len(names) && err == nil; i++ {
		systems[i], err = choose(names[i], names[0])
	}
	return systems, err
}

func loggedSystems(ctx context.Context, log *runlog.Log) ([]system, error) {
	names, err := log.Experiments(ctx)
	if err != nil {
		return nil, err
	}
	var all []system
	for _, name := range names {
		experiment, err := log.Experiment(ctx, name)
		if err != nil {
			return nil, err
		}
		report := reports.Summarize(experiment)
		for _, t := range report.Tables {
			for _, row := range t.Rows {
				if s := (system{&report, row.System}); !slices.Contains(all, s) {
					all = append(all, s)
				}
			}
		}
	}
	return all, nil
}

func list(systems []system) string {
	names := make([]string, len(systems))
	for i, s := range systems {
		names[i] = s.String()
	}
	return strings.Join(names, ", ")
}
