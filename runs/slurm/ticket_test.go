package slurm

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestAJudgeTrainsOnlyOnTheSubmittingHostsInstructionSet(t *testing.T) {
	data := corpustest.Load(t, "sample-restaurant")
	for _, c := range []struct {
		node             string
		network, refused bool
	}{{"avx512", true, false}, {"avx2", true, true}, {"avx2", false, false}} {
		metric := experiments.Metric{Name: "m", Probeable: c.network, Scores: []experiments.Score{{Name: "m"}}}
		s := &spec.Spec{Seeds: []uint64{1}, Precision: experiments.Float32, Columns: []spec.Column{{Metric: metric, Score: metric.Scores[0]}}}
		p, err := runs.NewPlan(s, spec.Catalog{}, []*corpus.Dataset{data}, runs.Machine{Kernel: runs.Kernel{Name: c.node}})
		must(t, err)
		ticket := Ticket{Folders: runs.Folders{Out: t.TempDir(), Cache: t.TempDir()}, Kernel: runs.Kernel{Name: "avx512"}}
		for _, step := range p.Pending(runlog.Inventory{}, ticket.Folders, nil) {
			if step.Kind == runs.PrepareJudge {
				ticket.Steps = append(ticket.Steps, step.Key)
			}
		}
		if _, err := ticket.stepsOf(t.Context(), p); (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "instruction set") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestABetterNodeComputesAsTheSubmittingHost(t *testing.T) {
	job := exec.Command("sh", "-c", array{command: []string{"printenv", "GODEBUG"}, godebug: lowerTo(runs.Kernel{Name: "avx2"})}.script())
	job.Env = append(os.Environ(), "GODEBUG=own=1")
	if got, err := job.Output(); err != nil || string(got) != "own=1,cpu.avx512f=off\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
