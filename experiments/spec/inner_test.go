package spec

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/experiments"
)

type program struct {
	untrainable
	Settings json.RawMessage `json:"settings"`
}

func (p *program) Metric(name string) (experiments.Metric, error) {
	return experiments.Metric{Name: name, Version: len(p.Settings), Scores: []experiments.Score{{Name: name}}}, nil
}

func withPrograms() Catalog {
	c := catalog
	c.Methods = append(slices.Clone(c.Methods), experiments.Method{Name: "exec", New: func() experiments.System { return &program{} }})
	return c
}

func TestOneKeyOfAProgramsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	row := func(name, alpha string) string { return name + ` {"settings":{"alpha":` + alpha + `,"k":5}}` }
	swept := []string{row("k.nn alpha=0.1", "0.1"), row("k.nn alpha=2", "2")}
	for _, c := range []struct {
		sweep, set string
		want       []string
	}{
		{"settings.alpha: [0.1, 2]", "", swept},
		{"settings: {alpha: [0.1, 2]}", "", swept},
		{"alpha: [0.1, 2]", "", swept},
		{"alpha: [0.1, 2]", "k.nn.settings.alpha=3", []string{row("k.nn", "3")}},
		{"alpha: [0.1, 2]", "k.nn.settings={z: 1}", []string{`k.nn {"settings":{"z":1}}`}},
		{"", "k.nn.alpha=3", []string{row("k.nn", "3")}},
		{"", "alpha=3", []string{row("k.nn", "3")}},
		{"", "settings.alpha=3", []string{row("k.nn", "3")}},
		{"", "k.nn.settings.adam.rate=3", []string{`k.nn {"settings":{"alpha":1,"k":5,"adam":{"rate":3}}}`}},
		{"settings: [{z: 1}]", "", []string{`k.nn settings={"z":1} {"settings":{"z":1}}`}},
		{"alhpa: [1]", "", nil},
		{"", "alhpa=3", nil},
		{"", "net.settings.alpha=3", nil},
	} {
		write(t, "s.yaml", "datasets: a\nsystems: [{use: net}, {name: k.nn, use: exec, with: {settings: {alpha: 1, k: 5}}, sweep: {"+c.sweep+"}}]")
		spec, err := Load("s.yaml", withPrograms(), strings.FieldsFunc(c.set, func(rune) bool { return false })...)
		if (err != nil) != (c.want == nil) {
			t.Errorf("%+v: %v", c, err)
		} else if err == nil {
			spec.Systems = spec.Systems[1:]
			checkRows(t, spec, c.want...)
		}
	}
}

func TestAMethodsSettingComesBeforeAProgramsKey(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.yaml", "datasets: a\nsystems: [{use: net}, {use: exec, with: {settings: {rate: 1}}}]")
	spec, err := Load("s.yaml", withPrograms(), "rate=2")
	if err != nil {
		t.Fatal(err)
	}
	checkRows(t, spec, `net {"dim":3,"rate":2}`, `exec {"settings":{"rate":1}}`)
	write(t, "s.yaml", "datasets: a\nsystems: [{name: x, with: {settings: {rate: 1}, rate: 2}}]")
	if _, err := Load("s.yaml", withPrograms()); err == nil || !strings.Contains(err.Error(), `needs "use"`) {
		t.Errorf("got %v", err)
	}
}

func TestASpecDefinesAMetric(t *testing.T) {
	t.Chdir(t.TempDir())
	const rest = "]\ndatasets: a\nsystems: [{use: net}, {use: plain}]\nclaims: [{says: So, better: net, than: plain, metrics: mine}]"
	write(t, "s.yaml", "metrics: [{name: mine, use: exec, better: lower, with: {settings: {k: 5}}}"+rest)
	spec, err := Load("s.yaml", withPrograms(), "metrics=recall,mine")
	if err != nil {
		t.Fatal(err)
	}
	if c := spec.Columns[1]; c.Name != "mine" || !c.LowerIsBetter || c.Metric.Version != len(`{"k":5}`) {
		t.Errorf("got %+v", c)
	}
	for metric, want := range map[string]string{
		"{use: exec}":                           `s.yaml:1: the metric needs a "name"`,
		"{use: exec, name: recall}":             `has a metric named "recall"`,
		"{use: exec, name: judge}":              `has a metric named "judge"`,
		"{use: exec, name: mine, with: {k: 1}}": `s.yaml:1: unknown exec setting "k"`,
		"{use: recall, name: mine}":             "for a metric of your own",
	} {
		write(t, "s.yaml", "metrics: ["+metric+rest)
		if _, err := Load("s.yaml", withPrograms()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", metric, err, want)
		}
	}
}
