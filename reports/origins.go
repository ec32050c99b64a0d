package reports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Origins says so if the table's rows come from several builds of the program or
// instruction sets, from another device than the processor, or from a model's server.
func (t Table) Origins() []string {
	var notes []string
	if builds := t.systemsBy(func(r *runlog.Run) string { return r.Build }); len(builds) > 1 {
		notes = append(notes, fmt.Sprintf("These rows come from %d different builds of the program; “ctrltext verify” recomputes a run with the present one.", len(builds)))
		for _, build := range builds {
			notes = append(notes, "Build "+build+".")
		}
	}
	for _, device := range t.systemsBy(func(r *runlog.Run) string {
		if r.Device == experiments.CPU {
			return ""
		}
		return string(r.Device)
	}) {
		notes = append(notes, "Run on the device "+device+".")
	}
	if kernels := t.systemsBy(func(r *runlog.Run) string {
		if r.Device != experiments.CPU {
			return ""
		}
		return r.Kernel
	}); len(kernels) > 1 {
		for _, kernel := range kernels {
			notes = append(notes, "Run with the instruction set "+kernel+".")
		}
	}
	return append(notes, t.usageNotes()...)
}

// systemsBy lists the systems whose finished runs have each value of a trait, as
// "value: systems". It skips empty values.
func (t Table) systemsBy(trait func(*runlog.Run) string) []string {
	const shown = 6 // of a value's systems
	var values []string
	systems := map[string][]string{}
	for _, row := range t.Rows {
		for _, run := range row.Runs {
			if value := trait(run); run.State == runlog.Done && value != "" {
				if systems[value] == nil {
					values = append(values, value)
				}
				systems[value] = append(systems[value], row.System)
			}
		}
	}
	for i, value := range values {
		names := slices.Compact(systems[value])
		if n := len(names); n > shown+1 {
			names = append(names[:shown], fmt.Sprintf("and %d more", n-shown))
		}
		values[i] += ": " + strings.Join(names, ", ")
	}
	return values
}

// Settings returns all that the row's runs have in common, with values as JSON.
// The harness's own keys are in brackets, so that no system's can clash with them.
func (r Row) Settings() map[string]string {
	run := r.Runs[0]
	settings := map[string]string{"(method)": fmt.Sprintf("%s, version %d", run.Method, run.Version)}
	if run.Precision != "" {
		settings["(precision)"] = string(run.Precision)
	}
	if run.Device != experiments.CPU {
		settings["(device)"] = string(run.Device)
	}
	if r.Control != "" {
		settings["(level)"] = string(r.Control)
	}
	if run.Usage != nil {
		settings["(prompt)"], settings["(model)"] = run.Usage.Prompt, strings.Join(run.Usage.Models, ", ")
	}
	var own map[string]json.RawMessage
	if json.Unmarshal(run.Settings, &own) != nil && len(run.Settings) > 0 { // A plugin may encode itself as anything.
		settings["(settings)"] = string(run.Settings)
	}
	for key, value := range own {
		settings[key] = string(value)
	}
	return settings
}

// Differences lists the settings in which some rows are not all alike.
func Differences(rows []Row) []string {
	var all []map[string]string
	keys := map[string]string{}
	for _, row := range rows {
		all = append(all, row.Settings())
		maps.Copy(keys, all[len(all)-1])
	}
	return Filter(slices.Sorted(maps.Keys(keys)), func(key string) bool {
		return slices.ContainsFunc(all, func(settings map[string]string) bool { return settings[key] != all[0][key] })
	})
}
