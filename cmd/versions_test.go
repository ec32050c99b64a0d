package cmd_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/cmd"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

var update = flag.Bool("update", false, "record the fingerprints of new versions of methods")

// plainCPU makes all processors of one architecture round alike.
const plainCPU = "cpu.all=off"

// A stored run is served for as long as its method's version stays, so the version must
// change with the behaviour. Each method has a tiny spec, headed by its fingerprints.
func TestBehaviourChangesOnlyWithTheVersion(t *testing.T) {
	if os.Getenv("GODEBUG") != plainCPU {
		self := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$",
			fmt.Sprint("-test.v=", testing.Verbose()), fmt.Sprint("-update=", *update))
		self.Env = append(os.Environ(), "GODEBUG="+plainCPU)
		output, err := self.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return
	}
	app, loaded := cmd.Builtin(), map[string]*corpus.Dataset{}
	catalog := experiments.Catalog{Methods: app.Methods, Metrics: app.Metrics, Datasets: corpus.Builtin()}
	for _, method := range app.Methods {
		t.Run(method.Name, func(t *testing.T) {
			path := filepath.Join("testdata", "versions", method.Name+".yaml")
			spec, err := experiments.Load(path, catalog)
			if err != nil {
				t.Fatalf("%v\nwrite a tiny spec of the method there, and run this test with -update", err)
			}
			checkFingerprint(t, path, method.Version, fingerprint(t, spec, loaded))
		})
	}
}

func fingerprint(t *testing.T, spec *experiments.Spec, loaded map[string]*corpus.Dataset) string {
	var parts []string
	for _, info := range spec.Datasets {
		if loaded[info.Name] == nil {
			data, err := corpus.Load(t.Context(), info.Name, nil)
			if err != nil {
				t.Fatal(err)
			}
			loaded[info.Name] = data
		}
		for _, entry := range spec.Systems {
			part, err := runs.Conformance{Data: loaded[info.Name], Dir: t.TempDir()}.Fingerprint(t.Context(), entry, spec.Seeds[0])
			if err != nil {
				t.Fatal(err)
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

var fingerprintLine = regexp.MustCompile(`(?m)^# version (\d+) on (\w+): (.*)\n`)

func checkFingerprint(t *testing.T, path string, version int, got string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var current string // the lines of this version
	for _, line := range fingerprintLine.FindAllStringSubmatch(string(text), -1) {
		switch {
		case line[1] != fmt.Sprint(version):
		case line[2] != runtime.GOARCH:
			current += line[0]
		case line[3] == got:
			return
		default:
			t.Fatalf("version %d had the fingerprint %s, and now has %s. Raise the method's Version, and run this test with -update. "+
				"If only the spec or its data has changed, delete the fingerprints in %s instead.", version, line[3], got, path)
		}
	}
	switch {
	case *update:
		current += fmt.Sprintf("# version %d on %s: %s\n", version, runtime.GOARCH, got)
		if err := os.WriteFile(path, append([]byte(current), fingerprintLine.ReplaceAll(text, nil)...), 0o666); err != nil {
			t.Fatal(err)
		}
	case current == "" || runtime.GOARCH == "amd64":
		t.Fatalf("%s has no fingerprint of version %d; run this test with -update", path, version)
	default:
		t.Skipf("%s has no fingerprint for %s; -update adds one", path, runtime.GOARCH)
	}
}
