// Package examples_test runs the examples as their users would.
package examples_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// goTool runs the go command in dir, with no network.
func goTool(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off", "GOFLAGS=", "GOWORK=")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return output
}

func TestExamples(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	if err := os.CopyFS(module, os.DirFS("retrieval")); err != nil {
		t.Fatal(err)
	}
	// With our own requirements, go needs no module but those that built this test. `go mod tidy` would fetch more.
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err := errors.Join(err, os.WriteFile(filepath.Join(module, name), data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	const ctrltext = "github.com/ctrltext/ctrltext"
	goTool(t, module, "mod", "edit", "-module=example.com/mine", "-require="+ctrltext+"@v0.0.0", "-replace="+ctrltext+"="+root)
	goTool(t, module, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "mine")
	// The second build differs from the first, as if its code had been edited.
	goTool(t, module, "build", "-buildvcs=false", "-ldflags=-s -w -buildid=edited", "-o", "edited")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", module+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("CTRLTEXT_MIRROR", filepath.Join(env.WorkDir, "empty"))
			env.Setenv("EXAMPLES", filepath.Join(root, "docs", "examples"))
			return nil
		},
	})
}

func TestContractsAreLight(t *testing.T) {
	deps := goTool(t, "../..", "list", "-deps", "./experiments", "./corpus")
	if heavy := regexp.MustCompile(`.*(gorgonia|sqlite).*`).Find(deps); heavy != nil {
		t.Errorf("a plugin would have to compile %s", heavy)
	}
}
