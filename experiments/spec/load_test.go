package spec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
)

type untrainable struct{}

func (untrainable) Fit(context.Context, *experiments.Env) (experiments.Generator, error) {
	return nil, errors.ErrUnsupported
}

type width struct {
	Dim int `json:"dim"`
}

type network struct {
	untrainable
	width
	Rate float64 `json:"rate"`
	Note string  `json:"note,omitempty"`
}

func (n *network) Validate() error {
	if n.Dim < 1 {
		return errors.New("dim must be positive")
	}
	return nil
}

var catalog = Catalog{
	Methods: []experiments.Method{
		{Name: "net", New: func() experiments.System { return &network{width: width{3}, Rate: 0.5} }},
		{Name: "plain", New: func() experiments.System { return &untrainable{} }},
	},
	Metrics: []experiments.Metric{{Name: "judge", Scores: []experiments.Score{{Name: "precision"}, {Name: "recall"}}}},
	Datasets: []datasets.Source{
		{Info: corpus.Info{Name: "a", Task: corpus.Rewrite, Controls: []corpus.Control{"mid", "high"}, Unanswered: true}},
		{Info: corpus.Info{Name: "b", Task: corpus.Describe}},
	},
}

// write puts a file in the current folder.
func write(t *testing.T, name, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, name string, overrides ...string) *Spec {
	t.Helper()
	spec, err := Load(name, catalog, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func checkRows(t *testing.T, spec *Spec, want ...string) {
	t.Helper()
	var got []string
	for _, e := range spec.Systems {
		got = append(got, e.Name+" "+string(e.Settings))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

func TestSweepMakesARowOfEachCombination(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "grid.yaml", `
datasets: [a, b]
systems:
  - use: plain
  - {name: n, use: net, datasets: b, sweep: {dim: [5, 7], rate: [1e-3, 2.0]}}
`)
	spec := mustLoad(t, "grid.yaml")
	checkRows(t, spec, `plain {}`,
		`n dim=5 rate=1e-3 {"dim":5,"rate":0.001}`, `n dim=5 rate=2.0 {"dim":5,"rate":2}`,
		`n dim=7 rate=1e-3 {"dim":7,"rate":0.001}`, `n dim=7 rate=2.0 {"dim":7,"rate":2}`)
	last := spec.Systems[4]
	if diff := cmp.Diff([]Setting{{"dim", []byte("7")}, {"rate", []byte("2")}}, last.Swept); diff != "" {
		t.Error(diff)
	}
	if last.RunsOn("a") || !last.RunsOn("b") || !spec.Systems[0].RunsOn("a") {
		t.Error("only n should be restricted, to b")
	}
	last.New().(*network).Dim = 99
	if dim := last.New().(*network).Dim; dim != 7 {
		t.Errorf("a second system has dim %d, want its own 7", dim)
	}
	selected, err := spec.Select([]string{"n"})
	if err != nil || len(selected) != 5 || selected[4] != Human {
		t.Errorf("Select(n) = %q, %v; want the four points and human", selected, err)
	}
	checkRows(t, mustLoad(t, "grid.yaml", "rate=4"), `plain {}`, `n dim=5 {"dim":5,"rate":4}`, `n dim=7 {"dim":7,"rate":4}`)
}

func TestLaterAndMoreParticularSettingsWin(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "dir/base.yaml", `
name: base
datasets: [a]
seeds: [4, 5]
with: {rate: 1}
systems:
  - {use: net, with: {dim: 5}}
  - {name: v1.2, use: net, with: {dim: 6, note: kept}}
  - use: plain
`)
	write(t, "dir/child.yaml", `
systems:
  - {name: v1.2, with: {dim: 8}}
  - {name: new, use: net}
with: {dim: 7}
extends: base.yaml
`)
	spec := mustLoad(t, "dir/child.yaml")
	checkRows(t, spec, `net {"dim":7,"rate":1}`, `v1.2 {"dim":8,"rate":1,"note":"kept"}`, `plain {}`, `new {"dim":7,"rate":1}`)
	if got := fmt.Sprintf("%s %v %s", spec.Name, spec.Seeds, spec.Precision); got != "child [4 5] auto" {
		t.Errorf("got %s", got)
	}

	spec = mustLoad(t, "dir/child.yaml", "dim=9", "v1.2.dim=11", "seeds=0,2", "precision=float32", "metrics=[recall]", "name=other")
	checkRows(t, spec, `net {"dim":9,"rate":1}`, `v1.2 {"dim":11,"rate":1,"note":"kept"}`, `plain {}`, `new {"dim":9,"rate":1}`)
	if got := fmt.Sprintf("%s %v %s %s", spec.Name, spec.Seeds, spec.Precision, spec.Columns[0].Metric.Name); got != "other [0 2] float32 judge" {
		t.Errorf("got %s", got)
	}
}

func TestAliasesAndMergeKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.yaml", `
datasets: a
systems:
  - {name: x, use: net, with: &small {dim: 2, rate: 3}}
  - {name: y, use: net, with: *small}
  - name: z
    use: net
    with:
      rate: 4
      <<: *small
`)
	checkRows(t, mustLoad(t, "s.yaml"), `x {"dim":2,"rate":3}`, `y {"dim":2,"rate":3}`, `z {"dim":2,"rate":4}`)
}

func TestBadSpecs(t *testing.T) {
	const head = "datasets: [a]\nsystems:\n"
	const good = head + "  - use: net\n"
	bomb := "a0: &a0 [1,1,1,1,1,1,1,1,1,1]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%d [%s1]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	many := "[" + strings.Repeat("1,", 50) + "1]"
	for _, c := range []struct{ text, set, want string }{
		{text: "", want: `s.yaml: the spec needs "datasets"`},
		{text: "datasets: a", want: `s.yaml: the spec needs "systems"`},
		{text: "just words", want: `s.yaml:1: expected "key: value"`},
		{text: good + "seed: [1]", want: `s.yaml:4: unknown key "seed"`},
		{text: "# note\r\n# more\r\nseed: 1\r\n", want: `s.yaml:3: unknown key "seed"`},
		{text: "\ufeffseed:\u00a01", want: `s.yaml:1: unknown key "seed"`},
		{text: good + "datasets: [b]", want: `s.yaml:4: mapping key "datasets" already defined`},
		{text: good + "seeds: [1, 1]", want: `s.yaml:4: 1 is listed twice`},
		{text: good + "seeds: [1.5]", want: `s.yaml:4: a seed is a whole number`},
		{text: good + "seeds: [-1]", want: `s.yaml:4: a seed is a whole number`},
		{text: good + "seeds: []", want: `s.yaml:4: expected a list`},
		{text: good + "seeds: 3", want: `s.yaml:4: expected a list, such as [1, 2, 3]`},
		{text: good + "metrics: [judge]", want: `s.yaml:4: unknown metric "judge"; choose from precision, recall`},
		{text: good + "precision: half", want: `s.yaml:4: unknown precision "half"`},
		{text: good + "published: table9", want: `s.yaml:4: unknown published table`},
		{text: good + "name: ../up", want: `s.yaml:4: the name "../up" cannot`},
		{text: good + "name: runs.db", want: `s.yaml:4: the name "runs.db" cannot`},
		{text: good + "with: {dmi: 1}", want: `s.yaml:4: unknown setting "dmi"; choose from dim, rate`},
		{text: good + "extends: s.yaml", want: `s.yaml:4: specs extend one another in a circle`},
		{text: good + "extends: lost.yaml", want: `s.yaml:4: stat lost.yaml`},
		{text: good + "---\nname: x", want: `s.yaml:5: a second YAML document`},
		{text: good + "  - use: net", want: `s.yaml:4: two systems are named "net"`},
		{text: good + "    using: {}", want: `s.yaml:4: unknown key "using"`},
		{text: good + "    datasets: [c]", want: `s.yaml:4: unknown dataset "c"`},
		{text: good + "    with:\n      dim: 1\n      dmi: 2", want: `s.yaml:6: unknown net setting "dmi"; choose from dim, rate`},
		{text: good + "    with: {dim: 1.5}", want: `s.yaml:4: dim: expected int, got number 1.5`},
		{text: good + "    with: {dim: wide}", want: `s.yaml:4: dim: expected int, got string`},
		{text: good + "    with: {rate: .nan}", want: `s.yaml:4: .nan is not a finite number`},
		{text: good + "    with:\n      dim:\n", want: `s.yaml:5: dim has no value`},
		{text: good + "    sweep: {dim: [1, 0]}", want: `s.yaml:3: system net dim=0: dim must be positive`},
		{text: good + "    sweep: {dim: [1, 1]}", want: `s.yaml:3: two rows are named "net dim=1"`},
		{text: good + "    sweep: {dim: " + many + ", rate: " + many + "}", want: `s.yaml:3: the spec has more than 2000 systems`},
		{text: head + "  - use: lstn", want: `s.yaml:3: unknown method "lstn"; choose from net, plain`},
		{text: head + "  - name: x", want: `s.yaml:3: a new system needs "use"`},
		{text: head + "  - net", want: `s.yaml:3: expected a system`},
		{text: head + "  - {name: human, use: net}", want: `s.yaml:3: the name "human" is kept`},
		{text: head + `  - {name: "a\eb", use: net}`, want: `s.yaml:3: expected one line of text`},
		{text: bomb, want: `s.yaml:4: more than 10000 values`},
		{text: "a: " + strings.Repeat("[", 30000), want: `s.yaml:1: nested more than 32 deep`},
		{text: strings.Repeat("#", maxBytes+1), want: `s.yaml: a spec may have at most 64 KiB`},
		{text: good, set: "dim", want: `--set dim: expected key=value`},
		{text: good, set: "dmi=1", want: `--set dmi=1: unknown setting "dmi"`},
		{text: good, set: "nte.dim=1", want: `--set nte.dim=1: unknown system "nte"`},
		{text: good, set: "net.dim=x", want: `--set net.dim=x: dim: expected int`},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "s.yaml", c.text)
			_, err := Load("s.yaml", catalog, strings.Fields(c.set)...)
			if err == nil || !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPublishedTable2(t *testing.T) {
	var spec Spec
	err := spec.readPublished(node{kind: scalarNode, text: "table2"})
	figures := spec.Published
	if err != nil {
		t.Fatal(err)
	}
	if len(figures) != 9*6 {
		t.Errorf("got %d figures, want nine systems by six columns", len(figures))
	}
	for _, f := range figures {
		if (f.SD == nil) != (f.System == "rule") || f.Mean <= 0 || f.Dataset == "nba" && f.Score == "style_bleu" {
			t.Errorf("unexpected figure %+v", f)
		}
	}
}

func TestAnyTextLoadsOrIsRefusedWithItsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	pieces := rapid.SampledFrom([]string{
		"datasets: [a]\n", "systems:\n", "  - use: net\n", "    with: ", "    sweep: ", "seeds: ", "name: ", "dim: ", "<<: ",
		"{", "}", "[", "]", ",", "\n", "  ", "\t", "- ", "? ", ": ", "&x ", "*x ", "!!str ", "|\n", `"`, "'", "#", "---\n", "1", "1e9", "~", "é", "\xff",
	})
	rapid.Check(t, func(rt *rapid.T) {
		write(t, "s.yaml", strings.Join(rapid.SliceOfN(pieces, 0, 16).Draw(rt, "pieces"), ""))
		if _, err := Load("s.yaml", catalog); err != nil && !strings.HasPrefix(err.Error(), "s.yaml:") {
			rt.Fatalf("the error does not name the file: %v", err)
		}
	})
}

func TestSettingsSurviveTheTripThroughYAML(t *testing.T) {
	t.Chdir(t.TempDir())
	rapid.Check(t, func(rt *rapid.T) {
		want := network{
			width: width{rapid.IntMin(1).Draw(rt, "dim")},
			Rate:  rapid.Float64().Draw(rt, "rate"),
			Note:  rapid.StringMatching(`[ -~é′]{0,12}`).Draw(rt, "note"),
		}
		write(t, "s.yaml", fmt.Sprintf("datasets: a\nsystems: [{use: net, with: {dim: %d, rate: %g, note: %q}}]", want.Dim, want.Rate, want.Note))
		spec, err := Load("s.yaml", catalog)
		if err != nil {
			rt.Fatal(err)
		}
		if got := *spec.Systems[0].New().(*network); got != want {
			rt.Fatalf("got %+v, want %+v", got, want)
		}
	})
}
