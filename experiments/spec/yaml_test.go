package spec

import (
	"encoding/json"
	"fmt"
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
