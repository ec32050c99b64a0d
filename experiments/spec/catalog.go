package spec

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
)

// A Catalog is all that a spec can name.
type Catalog struct {
	Methods  []experiments.Method
	Metrics  []experiments.Metric
	Datasets []datasets.Source
}

// A Column is a score with the metric that yields it.
type Column struct {
	experiments.Score
	Metric experiments.Metric
	// Definition is nil unless a spec has defined the metric.
	Definition *Definition
}

// Check fails unless the score suits a dataset.
func (c Column) Check(data corpus.Info) error {
	if err := c.Metric.Needs.Check(data); err != nil {
		return fmt.Errorf("the metric %s %w", c.Name, err)
	}
	return nil
}

// NeedsControl says whether the score means nothing for a dataset's outputs unless their system was asked for a control.
func (c Column) NeedsControl(data corpus.Info) bool {
	return len(c.Metric.Needs.Controls) > 0 && !data.OwnControls
}

// Method finds a method by name.
func (c Catalog) Method(name string) (experiments.Method, error) {
	return find("method", name, c.Methods, func(m experiments.Method) string { return m.Name })
}

// Dataset finds a dataset by name, or else reads the folder of that name in dir.
func (c Catalog) Dataset(name, dir string) (datasets.Source, error) {
	source, unknown := find("dataset", name, c.Datasets, func(d datasets.Source) string { return d.Name })
	if unknown == nil {
		return source, nil
	}
	path := experiments.Resolve(dir, name)
	if _, err := os.Stat(path); err != nil || name == "" {
		if filepath.Base(name) != name {
			return source, err
		}
		return source, fmt.Errorf("%w, or name a folder", unknown)
	}
	return datasets.Folder(path)
}

// Column finds a score by name.
func (c Catalog) Column(name string) (Column, error) {
	var all []Column
	for _, m := range c.Metrics {
		for _, s := range m.Scores {
			all = append(all, Column{Score: s, Metric: m})
		}
	}
	return find("metric", name, all, func(c Column) string { return c.Name })
}

// Usual returns those of a dataset's usual scores that the catalog has, and that suit it.
func (c Catalog) Usual(data corpus.Info) []Column {
	var usual []Column
	for _, name := range data.Metrics {
		if column, err := c.Column(name); err == nil && column.Check(data) == nil {
			usual = append(usual, column)
		}
	}
	return usual
}

// Selecting returns the scores that choose a method's checkpoints on a dataset.
func (c Catalog) Selecting(method experiments.Method, data corpus.Info) []Column {
	return slices.DeleteFunc(c.Usual(data), func(c Column) bool { return !c.Selects || method.Unsupervised && c.Metric.Needs.Answers })
}

// MetricsOf returns the metrics behind some columns, each once.
func MetricsOf(columns []Column) []experiments.Metric {
	var metrics []experiments.Metric
	for _, c := range columns {
		if !slices.ContainsFunc(metrics, func(m experiments.Metric) bool { return m.Name == c.Metric.Name }) {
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
