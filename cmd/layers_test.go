package cmd_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// docs/architecture.md draws the same order.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/ctrltext/ctrltext/"
	below := map[string]string{
		"nn":          "",
		"corpus":      "",
		"experiments": "corpus",
		"models":      "corpus experiments nn",
		"metrics":     "corpus experiments nn models",
		"baselines":   "corpus experiments nn models",
		"runs":        "corpus experiments metrics/statistics",
		"reports":     "corpus experiments metrics/statistics runs/runlog",
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		layer, _, _ := strings.Cut(importer, "/")
		allowed, limited := below[layer]
		if !limited || strings.HasSuffix(importer, "test") {
			continue
		}
		for _, dep := range paths[1:] {
			path, ours := strings.CutPrefix(dep, module)
			if ours && !slices.ContainsFunc(append(strings.Fields(allowed), layer), func(top string) bool { return strings.HasPrefix(path, top) }) {
				t.Errorf("%s depends on %s", importer, path)
			}
		}
	}
}
