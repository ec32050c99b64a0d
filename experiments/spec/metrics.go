package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
)

// column reads a score's name, {use: NAME, better: higher or lower}, or a metric that the spec defines.
func (l *loader) column(n node) (c Column, err error) {
	if n.kind != mapNode {
		return named(l.findColumn)(n)
	}
	var (
		use, with           node
		name, title, better string
	)
	keep := func(n node) (node, error) { return n, nil }
	err = n.read(into("use", &use, keep), into("name", &name, node.label), into("title", &title, node.label), into("with", &with, keep),
		into("better", &better, oneOf("direction", "higher", "lower")))
	switch method, _ := l.catalog.Method(use.text); {
	case err != nil:
	case use.kind == emptyNode:
		err = n.errorf(`a metric needs "use", as in {use: flesch_kincaid, better: lower}`)
	case method.New != nil && isMeasurer(method.New()):
		c, err = l.define(n, name, method, with)
	case name != "" || with.kind != emptyNode:
		err = n.errorf(`"name" and "with" are for a metric of your own, as in {name: mine, use: exec, with: {command: [./score]}}`)
	default:
		c, err = named(l.findColumn)(use)
	}
	if c.Title = cmp.Or(title, c.Title); better != "" {
		c.LowerIsBetter = better == "lower"
	}
	if err == nil && name != "" {
		l.defined = append(l.defined, c)
	}
	return c, err
}

func isMeasurer(system experiments.System) bool {
	_, ok := system.(experiments.Measurer)
	return ok
}

var metricName = regexp.MustCompile(`^\pL[\pL\pN_-]{0,39}$`)

// define makes a metric of a method's settings.
func (l *loader) define(n node, name string, method experiments.Method, with node) (Column, error) {
	_, unknown := l.catalog.Column(name)
	switch {
	case !metricName.MatchString(name):
		return Column{}, n.errorf(`the metric needs a "name" of up to 40 letters, digits, _ and -, such as bertscore`)
	case unknown == nil || slices.ContainsFunc(l.catalog.Metrics, func(m experiments.Metric) bool { return m.Name == name }):
		return Column{}, n.errorf("this program has a metric named %q; choose another name", name)
	}
	changes, err := with.mapping()
	if err != nil {
		return Column{}, err
	}
	system, err := configure(method, changes, true)
	if err != nil {
		return Column{}, err
	}
	settings, err := json.Marshal(system)
	if err != nil {
		return Column{}, err
	}
	c, err := l.catalog.Defined(name, Definition{Method: method.Name, Settings: settings})
	if err != nil {
		return Column{}, n.errorf("metric %s: %w", name, err)
	}
	return c, nil
}

// A Definition is what the log keeps of a spec's own metric, so that it can be made again without the spec.
type Definition struct {
	Method   string          `json:"method"`
	Settings json.RawMessage `json:"settings"`
	// Version is the metric's, as its files were when the spec was read.
	Version int `json:"version"`
}

// Defined makes a spec's own metric, from its files as they are now.
func (c Catalog) Defined(name string, d Definition) (Column, error) {
	method, err := c.Method(d.Method)
	if err != nil {
		return Column{}, err
	}
	measurer, ok := method.New().(experiments.Measurer)
	if !ok {
		return Column{}, fmt.Errorf("%s is no metric", d.Method)
	}
	if err := json.Unmarshal(d.Settings, measurer); err != nil {
		return Column{}, err
	}
	metric, err := measurer.Metric(name)
	if err != nil {
		return Column{}, err
	}
	d.Version = metric.Version
	return Column{metric.Scores[0], metric, &d}, nil
}

// findColumn also knows the metrics that the spec has defined so far.
func (l *loader) findColumn(name string) (Column, error) {
	for _, c := range slices.Backward(l.defined) {
		if c.Name == name {
			return c, nil
		}
	}
	return l.catalog.Column(name)
}

func (l *loader) setColumns(list node) error {
	l.metrics, l.spec.Columns = list, nil
	_, err := distinct(list, func(n node) (Column, error) {
		c, err := l.column(n)
		if err == nil && slices.ContainsFunc(l.spec.Columns, func(other Column) bool { return other.Name == c.Name }) {
			err = n.errorf("%s is listed twice", c.Name)
		}
		l.spec.Columns = append(l.spec.Columns, c)
		return c, err
	})
	return err
}

// Close ends whatever the spec's metrics have kept running.
func (s *Spec) Close() {
	for _, c := range s.Columns {
		if c.Metric.Close != nil {
			c.Metric.Close()
		}
	}
}
