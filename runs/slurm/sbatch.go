package slurm

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Options are the user's choices. An empty one leaves the cluster's default.
type Options struct {
	Partition, Time, Memory string
	// Gres replaces the request for one GPU.
	Gres string
	// Limit is the most jobs of one array that run at once.
	Limit int
	// Extra overrides the rest, except the name by which the jobs are found.
	Extra []string
}

// An array is some jobs that run the same command.
type array struct {
	// dir has a folder for each job, named by its index, which takes its [LogFile].
	dir     string
	command []string
	// godebug is added to that variable on the node.
	godebug string
	size    int
	cpus    int
	gpu     bool
	// memory is the bytes that a job needs.
	memory int64
	// after lists the arrays that must end first, however they end.
	after []string
	// cluster, if not empty, overrides the user's choice.
	cluster string
}

// LogFile takes a job's output, and what Slurm says of its end.
const LogFile = "log.txt"

// What sbatch's refusals say.
var (
	tooLarge   = regexp.MustCompile(`Invalid job array specification`)
	queueFull  = regexp.MustCompile(`(Max|Grp)SubmitJob`)
	badMemory  = regexp.MustCompile(`(?i)\bmem(\b|ory)`)
	noNodeFits = regexp.MustCompile(`can not be satisfied`)
)

func says(refusal *regexp.Regexp, err error) bool {
	return err != nil && refusal.MatchString(err.Error())
}

// submit returns the array's id, and its cluster if one was chosen.
func (o Options) submit(ctx context.Context, a array) (id, cluster string, err error) {
	if strings.Contains(a.dir, `\`) {
		return "", "", fmt.Errorf("a job's log cannot be in %s, since Slurm drops backslashes; choose another --out", a.dir)
	}
	var answer string
	for _, memory := range o.memoryRequests(a) {
		if answer, err = call(ctx, a.script(), "sbatch", o.arguments(a, memory)...); !says(badMemory, err) || says(noNodeFits, err) {
			break
		}
	}
	id, cluster, _ = strings.Cut(strings.TrimSpace(answer), ";")
	if _, malformed := strconv.Atoi(id); err == nil && malformed != nil {
		return "", "", fmt.Errorf("sbatch gave no job id, but %q", answer)
	}
	return id, cluster, err
}

func (a array) script() string {
	script := "#!/bin/sh\n"
	if a.godebug != "" {
		script += `export GODEBUG="${GODEBUG:+$GODEBUG,}` + a.godebug + "\"\n"
	}
	script += "exec"
	for _, word := range a.command {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return script + "\n"
}

// memoryOption matches sbatch's three ways to ask for memory, which exclude one another.
var memoryOption = regexp.MustCompile(`^(--mem(=|$|-per-)|SBATCH_MEM_PER_\w+=.)`)

// memoryRequests lists what to try in turn. Some sites forbid --mem, and some any request.
func (o Options) memoryRequests(a array) []string {
	switch {
	case slices.ContainsFunc(o.Extra, memoryOption.MatchString):
		return []string{""}
	case o.Memory != "":
		return []string{"--mem=" + o.Memory}
	case slices.ContainsFunc(os.Environ(), memoryOption.MatchString):
		return []string{""}
	}
	megabytes := int(a.memory >> 20)
	return []string{fmt.Sprintf("--mem=%dM", megabytes), fmt.Sprintf("--mem-per-cpu=%dM", (megabytes+a.cpus-1)/a.cpus), ""}
}

func (o Options) arguments(a array, memory string) []string {
	indices := fmt.Sprintf("0-%d", a.size-1)
	if o.Limit > 0 {
		indices += fmt.Sprintf("%%%d", o.Limit)
	}
	args := []string{
		"--parsable", "--array=" + indices, "--export=ALL",
		"--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(a.cpus),
		"--output=" + strings.ReplaceAll(a.dir, "%", "%%") + "/%a/" + LogFile, "--open-mode=append",
		"--requeue", "--signal=B:USR1@30",
	}
	add := func(flag, value string) {
		if value != "" {
			args = append(args, flag+value)
		}
	}
	add("", memory)
	add("--partition=", o.Partition)
	add("--time=", o.Time)
	add("--dependency=afterany:", strings.Join(a.after, ":"))
	if a.gpu && o.Gres != "" {
		add("--gres=", o.Gres)
	} else if a.gpu {
		add("--gpus=", "1")
	}
	args = append(args, o.Extra...)
	add("--clusters=", a.cluster)
	return append(args, "--job-name="+jobName)
}
