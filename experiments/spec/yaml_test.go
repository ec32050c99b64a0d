package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAliasesCannotMultiplyText(t *testing.T) {
	long := strings.Repeat("x", 20<<10)
	for _, anchor := range []string{long, "{" + long + ": 1}"} {
		text := "a: &a " + anchor + "\nb: [" + strings.Repeat("*a, ", 100) + "]"
		_, err := parseYAML(text, ".", func(line int) string { return fmt.Sprint("s.yaml:", line) })
		if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:2: more than 256 KiB of text") {
			t.Errorf("got %.100v", err)
		}
	}
}

// A spec is refused, or keeps the limits and gives systems that can be made.
func FuzzSpec(f *testing.F) {
	for _, name := range Shipped() {
		text, err := embedded.ReadFile("specs/" + name + ".yaml")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text), "seeds=1,2")
	}
	f.Add("datasets: [a, b]\nseeds: [1]\nmetrics: recall\nsystems:\n  - {use: net, with: &w {dim: 2}, sweep: {rate: [1e-3, 2]}}\n  - {name: n, use: net, with: {<<: *w, note: |\n  x}}", "n.dim=4")
	f.Add("extends: s.yaml\ndatasets: a\nsystems: [{use: plain, datasets: [a]}]", "precision=float32")
	f.Add("name: x\ndatasets: a\nwith: {dim: 5}\nsystems:\n- use: net\n  sweep:\n    dim: [1, 2]\n    note: ['a', \"b\"]", "rate=0.1")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text, override string) {
		t.Chdir(dir)
		write(t, "s.yaml", text)
		spec, err := Load("s.yaml", catalog, override)
		if err != nil {
			return
		}
		if len(spec.Systems) == 0 || len(spec.Systems) > maxEntries || len(spec.Seeds) > maxSeeds || !validName(spec.Name) {
			t.Fatalf("accepted %+v", spec)
		}
		for _, e := range spec.Systems {
			if e.New() == nil || !json.Valid(e.Settings) {
				t.Fatalf("accepted %+v", e)
			}
		}
	})
}

func TestTextArrivesAsWritten(t *testing.T) {
	type settings struct {
		width
		Command []string          `json:"command"`
		Env     map[string]string `json:"env"`
		Part    *struct {
			Tag  string
			Size int
		} `json:"part"`
		Free json.RawMessage `json:"free"`
	}
	n, err := parseYAML(`{dim: 010, command: [000100, 1.10, 1e3, 0x1F, 1_000, +5, True, null, ~, 5, '07'], env: {V: 3.10},
		part: {tag: 007, size: 09}, free: [010, -08, '010', 1.0, 1e-3, 0o10, null]}`, ".", func(int) string { return "s.yaml" })
	var s settings
	if err = cmp.Or(err, n.decode(&s)); err != nil {
		t.Fatal(err)
	}
	want := `{"dim":10,"command":["000100","1.10","1e3","0x1F","1_000","+5","True","null","~","5","07"],"env":{"V":"3.10"},` +
		`"part":{"Tag":"007","Size":9},"free":[10,-8,"010",1,0.001,8,null]}`
	if got, _ := json.Marshal(s); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestPaddedSeedsAndMergedLists(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.yaml", `
datasets: b
seeds: [08, 010]
systems:
  - {name: a, use: net, with: &a {dim: 5, note: 1.10}}
  - {name: b, use: net, with: &b {dim: 7, rate: 2}}
  - {name: c, use: net, with: {note: own, <<: [*a, *b]}}
`)
	spec := mustLoad(t, "s.yaml")
	checkRows(t, spec, `a {"dim":5,"rate":0.5,"note":"1.10"}`, `b {"dim":7,"rate":2}`, `c {"dim":5,"rate":2,"note":"own"}`)
	if !slices.Equal(spec.Seeds, []uint64{8, 10}) {
		t.Errorf("got the seeds %v", spec.Seeds)
	}
}
