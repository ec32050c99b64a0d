package cmd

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
		"metrics":     "corpus experiments nn",
		"models":      "corpus experiments nn metrics",
		"baselines":   "corpus experiments nn metrics models",
		"runs":        "corpus experiments metrics",
		"reports":     "corpus experiments metrics runs",
	}
	for layer, allowed := range below {
		deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+layer+"/...").Output()
		if err != nil {
			t.Fatal(err)
		}
		for dep := range strings.FieldsSeq(string(deps)) {
			path, ours := strings.CutPrefix(dep, module)
			if top, _, _ := strings.Cut(path, "/"); ours && !slices.Contains(append(strings.Fields(allowed), layer, "internal"), top) {
				t.Errorf("%s depends on %s", layer, path)
			}
		}
	}
}
