package slurm

import (
	"strings"
	"testing"
)

// The one-node Slurm of the script tests has no GPU, so these requests are checked here.
func TestOnlyGPUJobsAskForOne(t *testing.T) {
	for _, c := range []struct {
		gres string
		gpu  bool
		want string
	}{{"", false, ""}, {"gpu:a100:1", false, ""}, {"", true, "--gpus=1"}, {"gpu:a100:1", true, "--gres=gpu:a100:1"}} {
		var got string
		for _, arg := range (Options{Gres: c.gres}).arguments(Array{Size: 1, GPU: c.gpu}) {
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
	args := Options{Extra: []string{"--job-name=mine"}}.arguments(Array{Size: 1})
	if last := args[len(args)-1]; last != "--job-name="+jobName {
		t.Errorf("got %q", args)
	}
}
