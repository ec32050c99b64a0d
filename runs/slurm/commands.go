// Package slurm executes steps as Slurm jobs. It does without sacct, which many clusters lack.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	// MaxArray is the most jobs in an array, which Slurm's default limit allows.
	MaxArray = 1000
	// Warning is the signal that a job gets shortly before its time limit.
	Warning = syscall.SIGUSR1

	jobName = "ctrltext"
)

// Options are the user's choices. An empty one leaves the cluster's default.
type Options struct {
	Partition, Time, Memory string
	// Gres replaces the request for one GPU.
	Gres string
	// Limit is the most jobs of one array that run at once.
	Limit int
	// Extra overrides the rest, except the name by which [States] finds the jobs.
	Extra []string
}

// An Array is some jobs that run the same command.
type Array struct {
	// Dir has a folder for each job, named by its index, which takes its [LogFile].
	Dir     string
	Command []string
	Size    int
	CPUs    int
	GPU     bool
	// Memory is the bytes that a job asks for, unless the options say.
	Memory int64
	// After lists the arrays and jobs that must end first, however they end.
	After []string
}

// LogFile takes a job's output, and what Slurm says of its end.
const LogFile = "log.txt"

// Submit returns the array's id.
func (o Options) Submit(ctx context.Context, a Array) (string, error) {
	if strings.Contains(a.Dir, `\`) {
		return "", fmt.Errorf("a job's log cannot be in %s, since Slurm drops backslashes; choose another --out", a.Dir)
	}
	script := "#!/bin/sh\nexec"
	for _, word := range a.Command {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	answer, err := call(ctx, script+"\n", "sbatch", o.arguments(a)...)
	id, _, _ := strings.Cut(strings.TrimSpace(answer), ";") // The cluster's name may follow.
	if _, malformed := strconv.Atoi(id); err == nil && malformed != nil {
		return "", fmt.Errorf("sbatch gave no job id, but %q", answer)
	}
	return id, err
}

func (o Options) arguments(a Array) []string {
	indices := fmt.Sprintf("0-%d", a.Size-1)
	if o.Limit > 0 {
		indices += fmt.Sprintf("%%%d", o.Limit)
	}
	args := []string{
		"--parsable", "--array=" + indices, "--export=ALL",
		"--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(a.CPUs),
		"--output=" + strings.ReplaceAll(a.Dir, "%", "%%") + "/%a/" + LogFile, "--open-mode=append",
		"--requeue", "--signal=B:USR1@30",
	}
	add := func(flag, value string) {
		if value != "" {
			args = append(args, flag+value)
		}
	}
	if o.Memory == "" {
		o.Memory = fmt.Sprintf("%dM", a.Memory>>20)
	}
	add("--mem=", o.Memory)
	add("--partition=", o.Partition)
	add("--time=", o.Time)
	add("--dependency=afterany:", strings.Join(a.After, ":"))
	if a.GPU && o.Gres != "" {
		add("--gres=", o.Gres)
	} else if a.GPU {
		add("--gpus=", "1")
	}
	return slices.Concat(args, o.Extra, []string{"--job-name=" + jobName})
}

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

// States returns the state of each job that Slurm remembers, by ids such as "12_3".
func States(ctx context.Context) (map[string]string, error) {
	answer, err := call(ctx, "", "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+jobName, "--format=%i %T")
	states := map[string]string{}
	for line := range strings.Lines(answer) {
		id, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		states[id] = state
	}
	return states, err
}

// Cancel ends jobs.
func Cancel(ctx context.Context, ids ...string) error {
	_, err := call(ctx, "", "scancel", ids...)
	return err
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

func call(ctx context.Context, input, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(string(exit.Stderr)))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; this must be a host that can submit Slurm jobs", err)
	}
	return string(output), err
}
