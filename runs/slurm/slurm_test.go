package slurm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

// The one-node Slurm of the script tests has no GPU, so these requests are checked here.
func TestOnlyGPUJobsAskForOne(t *testing.T) {
	for _, c := range []struct {
		gres string
		gpu  bool
		want string
	}{{"", false, ""}, {"gpu:a100:1", false, ""}, {"", true, "--gpus=1"}, {"gpu:a100:1", true, "--gres=gpu:a100:1"}} {
		var got string
		for _, arg := range (Options{Gres: c.gres}).arguments(array{size: 1, gpu: c.gpu}, "") {
			if strings.HasPrefix(arg, "--g") {
				got += arg
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// sbatch takes the last of a repeated option.
func TestJobsKeepTheNameThatFindsThem(t *testing.T) {
	args := Options{Extra: []string{"--job-name=mine"}}.arguments(array{size: 1}, "")
	if last := args[len(args)-1]; last != "--job-name="+jobName {
		t.Errorf("got %q", args)
	}
}

func TestJobsHoldAFolderEach(t *testing.T) {
	judge := &runs.Step{Kind: runs.PrepareJudge, Dir: "j"}
	stage := &runs.Step{Kind: runs.BuildStage, Dir: "s", Device: experiments.CUDA}
	mid := &runs.Step{Kind: runs.RunSystem, Dir: "r", Device: experiments.CUDA, Needs: []*runs.Step{stage, judge}}
	high := &runs.Step{Kind: runs.RunSystem, Dir: "r", Needs: []*runs.Step{mid}}
	score := &runs.Step{Kind: runs.ScoreRun, Dir: "r", Needs: []*runs.Step{mid, judge}}
	var got []string
	for _, b := range bundles([]*runs.Step{score, {Kind: runs.ScoreRun, Dir: "old"}, judge, stage, mid, high}) {
		got = append(got, fmt.Sprint(b[0].Kind, " ", len(b), kindOf(b), b.needs()))
	}
	if want := []string{"run 3 {3 cuda} [s j]", "score 1 {2 cpu} []", "prepare 1 {0 cpu} []", "stage 1 {1 cuda} []"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyOneKindOfMemoryIsAskedFor(t *testing.T) {
	for _, c := range []struct {
		options        Options
		variable, want string
	}{
		{Options{Extra: []string{"--mem-bind=local"}}, "", "--mem=3000M --mem-per-cpu=750M "},
		{Options{Extra: []string{"--mem-per-gpu", "9G"}}, "", ""},
		{Options{}, "2G", ""},
		{Options{Memory: "8G"}, "2G", "--mem=8G"},
	} {
		t.Setenv("SBATCH_MEM_PER_CPU", c.variable)
		if got := strings.Join(c.options.memoryRequests(array{memory: 3000 << 20, cpus: 4}), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
