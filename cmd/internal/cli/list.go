package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments/spec"
)

// An item is one thing that a spec or a command can name.
type item struct {
	Kind     string                     `json:"kind"`
	Name     string                     `json:"name"`
	Summary  string                     `json:"summary"`
	Settings map[string]json.RawMessage `json:"settings,omitempty"`
	Notes    []string                   `json:"notes,omitempty"`
}

var listKinds = []string{"systems", "metrics", "datasets", "specs"}

func (a Program) listCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:       "list [" + strings.Join(listKinds, "|") + "]",
		Short:     "List what a spec can name, with settings and defaults",
		Example:   "  ctrltext list systems metrics",
		ValidArgs: listKinds,
		RunE: func(c *cobra.Command, kinds []string) error {
			if len(kinds) == 0 {
				kinds = listKinds
			}
			var items []item
			for _, kind := range kinds {
				i := slices.Index(listKinds, kind)
				if i < 0 {
					return fmt.Errorf("cannot list %q; choose from %s", kind, strings.Join(listKinds, ", "))
				}
				for _, it := range [...]func(spec.Catalog) []item{listSystems, listMetrics, listDatasets, listSpecs}[i](a.Catalog) {
					it.Kind = kind
					items = append(items, it)
				}
			}
			if asJSON {
				return json.NewEncoder(c.OutOrStdout()).Encode(items)
			}
			return writeItems(c.OutOrStdout(), items)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return c
}

func listSystems(catalog spec.Catalog) (items []item) {
	for _, m := range catalog.Methods {
		it := item{Name: m.Name, Summary: m.Summary, Settings: spec.Defaults(m)}
		if m.Deterministic {
			it.Notes = append(it.Notes, "deterministic")
		}
		if m.NeedsReferenceRecord {
			it.Notes = append(it.Notes, "sees x′")
		}
		items = append(items, it)
	}
	return items
}

func listMetrics(catalog spec.Catalog) (items []item) {
	for _, m := range catalog.Metrics {
		for _, s := range m.Scores {
			it := item{Name: s.Name, Summary: strings.TrimSuffix(s.Title+": "+s.Summary, ": ")}
			if s.Aspect != "" {
				it.Notes = append(it.Notes, string(s.Aspect))
			}
			if s.LowerIsBetter {
				it.Notes = append(it.Notes, "lower is better")
			}
			if s.Selects {
				it.Notes = append(it.Notes, "chooses checkpoints")
			}
			items = append(items, it)
		}
	}
	return items
}

func listDatasets(catalog spec.Catalog) (items []item) {
	for _, d := range catalog.Datasets {
		items = append(items, item{Name: d.Name, Summary: d.Title, Settings: map[string]json.RawMessage{"metrics": encode(d.Metrics)}})
	}
	return items
}

func listSpecs(catalog spec.Catalog) (items []item) {
	for _, name := range spec.Shipped() {
		s, err := spec.Load(name, catalog)
		if err != nil { // A program need not have every built-in method.
			items = append(items, item{Name: name, Summary: "cannot run here: " + err.Error()})
			continue
		}
		var datasets, systems []string
		for _, d := range s.Datasets {
			datasets = append(datasets, d.Name)
		}
		for _, e := range s.Systems {
			systems = append(systems, e.Family)
		}
		items = append(items, item{Name: name, Summary: s.Title, Settings: map[string]json.RawMessage{
			"datasets": encode(datasets), "seeds": encode(s.Seeds), "systems": encode(slices.Compact(systems)),
		}})
	}
	return items
}

func encode[T string | uint64](list []T) json.RawMessage {
	encoded, _ := json.Marshal(list) // Strings and integers always encode.
	return encoded
}

func writeItems(w io.Writer, items []item) error {
	const nameWidth, lineWidth = 22, 100
	var text strings.Builder
	for i, it := range items {
		if i == 0 || it.Kind != items[i-1].Kind {
			fmt.Fprintf(&text, "\n%s\n", it.Kind)
		}
		fmt.Fprintf(&text, "  %-*s %s", nameWidth-2, it.Name, it.Summary)
		if len(it.Notes) > 0 {
			fmt.Fprintf(&text, " (%s)", strings.Join(it.Notes, "; "))
		}
		column := lineWidth
		for _, key := range slices.Sorted(maps.Keys(it.Settings)) {
			setting := fmt.Sprintf(" %s=%s", key, it.Settings[key])
			if column += len(setting); column > lineWidth {
				column = nameWidth + len(setting)
				text.WriteString("\n" + strings.Repeat(" ", nameWidth))
			}
			text.WriteString(setting)
		}
		text.WriteByte('\n')
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}
