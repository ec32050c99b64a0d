package reports

import (
	"encoding/json"
	"fmt"

	"github.com/ctrltext/ctrltext/experiments"
)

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
	if r.Level != "" {
		settings["(level)"] = string(r.Level)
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
