package experiments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Catalog is all that a spec can name.
type Catalog struct {
	Methods  []Method
	Metrics  []Metric
	Datasets []corpus.Info
}

// A Column is a score with the metric that yields it.
type Column struct {
	Score
	Metric Metric
}

// Method finds a method by name.
func (c Catalog) Method(name string) (Method, error) {
	return find("method", name, c.Methods, func(m Method) string { return m.Name })
}

// Dataset finds a dataset by name.
func (c Catalog) Dataset(name string) (corpus.Info, error) {
	return find("dataset", name, c.Datasets, func(d corpus.Info) string { return d.Name })
}

// Column finds a score by name.
func (c Catalog) Column(name string) (Column, error) {
	var all []Column
	for _, m := range c.Metrics {
		for _, s := range m.Scores {
			all = append(all, Column{s, m})
		}
	}
	return find("metric", name, all, func(c Column) string { return c.Name })
}

// Usual returns those of a dataset's usual scores that the catalog has.
func (c Catalog) Usual(data corpus.Info) []Column {
	var usual []Column
	for _, name := range data.Metrics {
		if column, err := c.Column(name); err == nil {
			usual = append(usual, column)
		}
	}
	return usual
}

// Selecting returns the scores that choose checkpoints on a dataset.
func (c Catalog) Selecting(data corpus.Info) []Column {
	return slices.DeleteFunc(c.Usual(data), func(c Column) bool { return !c.Selects })
}

// MetricsOf returns the metrics behind some columns, each once.
func MetricsOf(columns []Column) []Metric {
	var metrics []Metric
	for _, c := range columns {
		if !slices.ContainsFunc(metrics, func(m Metric) bool { return m.Name == c.Metric.Name }) {
			metrics = append(metrics, c.Metric)
		}
	}
	return metrics
}

// find returns the one item with a name, or an error that lists the choices.
func find[T any](kind, name string, items []T, nameOf func(T) string) (T, error) {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	var none T
	i := slices.Index(names, name)
	if i < 0 {
		return none, unknown(kind, name, names)
	}
	if slices.Contains(names[i+1:], name) {
		return none, fmt.Errorf("this program has more than one %s named %q", kind, name)
	}
	return items[i], nil
}

func unknown(kind, name string, choices []string) error {
	if len(choices) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", kind, name, strings.Join(choices, ", "))
}
