package cmd_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A change to these ids would have users train their stored runs, or their pretraining, again.
func TestIdentitiesAreThoseOfTheRelease(t *testing.T) {
	keys := map[string]bool{}
	for _, name := range []string{"sample", "formalization-sample"} {
		catalog := builtinCatalog()
		for i := range catalog.Metrics {
			catalog.Metrics[i].Version = 1 // A new judge chooses other checkpoints, and the changelog says so.
		}
		s, err := spec.Load(name, catalog, "seeds=1")
		if err != nil {
			t.Fatal(err)
		}
		data := corpustest.Load(t, s.Datasets[len(s.Datasets)-1].Name)
		plan, err := runs.NewPlan(s, catalog, []*corpus.Dataset{data}, runs.Machine{Kernel: runs.Kernel{Name: "avx512", BFloat16: true}})
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range plan.Pending(runlog.Inventory{}, runs.Folders{Out: t.TempDir(), Cache: t.TempDir()}, nil) {
			keys[step.Key] = true
		}
	}
	for name, ids := range map[string]string{
		"rule":         "2efccd752297c21b18cd",
		"mast":         "34ecfeb1a220d941cbf8 c4fcb8f65ec1e0a1d99d",
		"lstm+cover":   "1432f1bd17ab710c2872 f8ac839d293a1afc0bbc",
		"transformer":  "d1568ed8e5c0c8e93914 e0e27812fd1c71d83955",
		"autoencoder":  "7811d8385dc5e72e5e31 89fa03cec0ac3d39774b",
		"sampler/high": "acd7f1303e8c4d0668e9",
		"mueller":      "d5d6e64a031620b75bd4",
	} {
		for id := range strings.FieldsSeq(ids) {
			if !keys[id] {
				t.Errorf("%s no longer has the run or stage %s", name, id)
			}
		}
	}
}

func TestPluginRunsOfTheReleaseStayFinishedUnlessAFileIsNewer(t *testing.T) {
	const dir = "/proc/self/cwd" // Their ids held absolute paths.
	if !runs.Exists(dir) {
		t.Skip("needs", dir)
	}
	data, catalog := corpustest.Load(t, "sample-restaurant"), builtinCatalog()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{
		"main.sh": {Data: []byte(". ./lib/words.sh\n")}, "lib/words.sh": {}, "theirs.txt": {Data: []byte("a\n")},
		"s.yaml": {Data: []byte(`{datasets: sample-restaurant, systems: [
			{use: exec, with: {command: ./main.sh, dir: ` + dir + `, deterministic: true}}, {use: outputs, with: {file: ` + dir + `/theirs.txt}}]}`)},
	}); err != nil {
		t.Fatal(err)
	}
	for started, want := range map[string]string{"2999-01-01 00:00:00": "", "2000-01-01 00:00:00": "exec"} {
		s, err := spec.Load("s.yaml", catalog)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := runs.NewPlan(s, catalog, []*corpus.Dataset{data}, runs.Machine{})
		if err != nil {
			t.Fatal(err)
		}
		var known []runlog.Known
		stored := runlog.Inventory{Done: map[string]bool{"73bd4c8554b715b6f4c9": true}} // the human row
		for i, id := range []string{"55766b6e7bc4dfc9094d", "7050af9bc171dac3f6c1"} {
			run := runlog.Run{ID: id, Work: id, Method: s.Systems[i].Name, Settings: s.Systems[i].Settings, State: runlog.Done}
			known, stored.Done[id] = append(known, runlog.Known{Run: run, Data: data.Hash, Started: started}), true
		}
		plan.Recall(known)
		got := ""
		for _, step := range plan.Pending(stored, runs.Folders{Out: "out", Cache: "cache"}, nil) {
			if step.Kind == runs.RunSystem {
				got += strings.TrimPrefix(step.Label, "sample-restaurant ")
			}
		}
		if got != want {
			t.Errorf("of runs from %s, %q is done again, and not %q", started, got, want)
		}
	}
}
