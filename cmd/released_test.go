package cmd_test

import (
	"strings"
	"testing"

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
		"editor":       "0a9ecac6761e87e3ffca 71fa487b026eb40000b6",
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
