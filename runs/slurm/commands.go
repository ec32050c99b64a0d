// Package slurm executes steps as Slurm jobs. It does without sacct, which many clusters lack.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	// Warning is the signal that a job gets shortly before its time limit.
	Warning = syscall.SIGUSR1

	jobName = "ctrltext"
)

// The states of a job that matter here. Gone is ours, for one that Slurm has forgotten.
const (
	Pending    = "PENDING"
	Running    = "RUNNING"
	Completing = "COMPLETING"
	Completed  = "COMPLETED"
	Gone       = "GONE"
)

// IsOver says whether a job in some state will never run again.
func IsOver(state string) bool {
	return slices.Contains([]string{
		Gone, Completed, "BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
	}, state)
}

// statesOn returns the state of each job that a cluster remembers, by ids such as "12_3".
func statesOn(ctx context.Context, cluster string) (map[string]string, error) {
	answer, err := call(ctx, "", "squeue", on(cluster, "--noheader", "--all", "--array", "--states=all", "--name="+jobName, "--format=%i %T")...)
	states := map[string]string{}
	for line := range strings.Lines(answer) {
		id, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		states[id] = state
	}
	return states, err
}

func cancel(ctx context.Context, jobs []runlog.Job) (err error) {
	ids := map[string][]string{}
	for _, j := range jobs {
		ids[j.Cluster] = append(ids[j.Cluster], j.ID)
	}
	for cluster := range ids {
		_, failure := call(ctx, "", "scancel", on(cluster, ids[cluster]...)...)
		err = errors.Join(err, failure)
	}
	return err
}

// on directs a command's arguments to a cluster. The one with no name is this host's own.
func on(cluster string, args ...string) []string {
	if cluster == "" {
		return args
	}
	return append([]string{"--clusters=" + cluster}, args...)
}

// Index names the folder of the job that this process is in. It is empty outside an array.
func Index() string { return os.Getenv("SLURM_ARRAY_TASK_ID") }

// maxRestarts ends a job whose work cannot resume, and so would never finish.
const maxRestarts = 100

// Requeue puts the job that this process is in back in the queue.
func Requeue(ctx context.Context) error {
	if restarts, _ := strconv.Atoi(os.Getenv("SLURM_RESTART_COUNT")); restarts >= maxRestarts {
		return fmt.Errorf("the job has reached its time limit %d times; give it a longer --time", restarts)
	}
	// The last job of an array has the array's own id, which would requeue them all.
	_, err := call(ctx, "", "scontrol", "requeue", os.Getenv("SLURM_ARRAY_JOB_ID")+"_"+Index())
	return err
}

// filtering matches the variables that would hide jobs from a command, or change its output.
var filtering = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SLURM_CLUSTERS=)`)

func call(ctx context.Context, input, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdin = strings.NewReader(input)
	if name != "sbatch" {
		cmd.Env = slices.DeleteFunc(os.Environ(), filtering.MatchString)
	}
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(string(exit.Stderr)))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; this must be a host that can submit Slurm jobs", err)
	}
	return string(output), err
}
