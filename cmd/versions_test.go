package cmd_test

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/cmd"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/check"
)

var update = flag.Bool("update", false, "record the fingerprints of new versions of methods and metrics")

// plainCPU makes all processors of one architecture round alike.
const plainCPU = "cpu.all=off"

// A stored run is served for as long as its method's version stays, so the version must
// change with the behaviour. So is a judge or a score. Each method has a tiny spec, headed by its fingerprints.
func TestBehaviourChangesOnlyWithTheVersion(t *testing.T) {
	if os.Getenv("GODEBUG") != plainCPU {
		self := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$",
			fmt.Sprint("-test.v=", testing.Verbose()), fmt.Sprint("-update=", *update))
		self.Env = append(os.Environ(), "GODEBUG="+plainCPU, "HOME="+t.TempDir(), "XDG_CACHE_HOME=", "CTRLTEXT_MIRROR="+t.TempDir())
		output, err := self.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return
	}
	catalog := builtinCatalog()
	for _, metric := range catalog.Metrics {
		t.Run(metric.Name, func(t *testing.T) {
			checkFingerprint(t, filepath.Join("testdata", "versions", "metrics", metric.Name+".txt"), metric.Version, metricFingerprint(t, metricstest.Tiny(t, metric)))
		})
	}
	for _, method := range catalog.Methods {
		t.Run(method.Name, func(t *testing.T) {
			path := filepath.Join("testdata", "versions", method.Name+".yaml")
			var overrides []string
			if spec.Defaults(method)["url"] != nil {
				overrides = append(overrides, "url="+wellBehaved(t))
			}
			s, err := spec.Load(path, catalog, overrides...)
			if err != nil {
				t.Fatalf("%v\nwrite a tiny spec of the method there, and run this test with -update", err)
			}
			checkFingerprint(t, path, method.Version, methodFingerprint(t, s))
		})
	}
}

func builtinCatalog() spec.Catalog {
	app := cmd.Builtin()
	return spec.Catalog{Methods: app.Methods, Metrics: app.Metrics, Datasets: datasets.Builtin()}
}

var loaded = map[string]*corpus.Dataset{}

func small(t *testing.T, name string) *corpus.Dataset {
	if loaded[name] == nil {
		loaded[name] = corpustest.Load(t, name)
	}
	return check.Conformance{Data: loaded[name]}.Sample()
}

func hash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// methodFingerprint hashes what each row writes and plots.
func methodFingerprint(t *testing.T, s *spec.Spec) string {
	var parts []string
	for _, source := range s.Datasets {
		for _, entry := range s.Systems {
			a := runs.Attempt{Entry: entry, Data: small(t, source.Name), Seed: s.Seeds[0], Resources: runs.Alone(1)}
			if err := a.Run(t.Context(), t.TempDir()); err != nil {
				t.Fatal(err)
			}
			parts = append(parts, hash(fmt.Sprintf("%q %v", a.Outputs, a.Curves())))
		}
	}
	return strings.Join(parts, " ")
}

// metricFingerprint hashes a metric's verdicts on each sample that it usually scores, or else can. A
// judge makes only its first updates, and its signature holds their weights.
func metricFingerprint(t *testing.T, metric experiments.Metric) string {
	var seen strings.Builder
	res := runs.Alone(1)
	res.Probe = func(n int) iter.Seq[int] {
		fmt.Fprintln(&seen, n, "updates")
		return slices.Values([]int{0, 1, 2})
	}
	usualOn := func(source datasets.Source) bool { return slices.Contains(source.Metrics, metric.Scores[0].Name) }
	isUsual := slices.ContainsFunc(datasets.Builtin(), func(source datasets.Source) bool { return source.Generated && usualOn(source) })
	for _, source := range datasets.Builtin() {
		if !source.Generated || metric.Needs.Check(source.Info) != nil || isUsual && !usualOn(source) {
			continue
		}
		data := small(t, source.Name)
		res.Dir = t.TempDir()
		scorer, err := metric.Prepare(t.Context(), data, res)
		if err != nil {
			t.Fatal(err)
		}
		for _, write := range []func(corpus.Instance) corpus.Sentence{metricstest.Human, metricstest.Copied} {
			instances, outputs := runs.Read(experiments.Method{Tokenized: true}, data, data.Test, metricstest.Outputs(data.Test, write)).For(scorer)
			verdicts, err := scorer.Score(t.Context(), instances, outputs)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintln(&seen, scorer.Signature(), verdicts)
			for _, score := range metric.Scores {
				fmt.Fprintln(&seen, score.Value(experiments.Sum(verdicts)))
			}
		}
	}
	if seen.Len() == 0 {
		t.Fatal("no sample suits the metric")
	}
	return hash(seen.String())
}

var fingerprintLine = regexp.MustCompile(`(?m)^# version (\d+) on (\w+): (.*)\n`)

func checkFingerprint(t *testing.T, path string, version int, got string) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
			t.Fatalf("version %d had the fingerprint %s, and now has %s. Raise its Version, and run this test with -update. "+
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
