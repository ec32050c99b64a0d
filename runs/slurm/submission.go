package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// maxArray is the most jobs in an array, which Slurm's default limit allows.
const maxArray = 1000

// A Submission is the pending work of a plan, on its way through Slurm's queue.
type Submission struct {
	// Steps has a step for each job: old, new or held.
	Steps []*runs.Step

	cluster Cluster
	jobs    map[string]runlog.Job // by work; each has been queued since the submission began
	held    []bundle              // that have no job, in the order of submission
	largest int                   // array that the cluster may take
}

// Held counts the jobs for which the cluster's limit has left no room yet.
func (s *Submission) Held() int { return len(s.held) }

// fill submits held work, starting with an array of some size, until the queue is full.
// It learns the limits from refusals, since they depend on the cluster, the account
// and the user's other jobs.
func (s *Submission) fill(ctx context.Context, size int) error {
	for len(s.held) > 0 {
		n := 1
		for n < min(size, s.largest, len(s.held)) && kindOf(s.held[n]) == kindOf(s.held[0]) {
			n++
		}
		switch err := s.submit(ctx, s.held[:n]); {
		case err == nil:
			s.held, size = s.held[n:], min(max(size, 2*n), maxArray)
		case n > 1 && says(tooLarge, err):
			s.largest = (n + 1) / 2
		case n > 1 && says(queueFull, err):
			size = n / 2
		case len(s.jobs) > 0 && says(queueFull, err):
			return nil
		default:
			return err
		}
	}
	return nil
}

// topUp submits the held work for which there is room now.
func (s *Submission) topUp(ctx context.Context) error {
	if len(s.held) == 0 {
		return nil
	}
	release, err := s.cluster.lock(ctx)
	if err != nil {
		return err
	}
	defer release()
	jobs, err := s.cluster.Log.Jobs(ctx)
	if err != nil {
		return err
	}
	// Another command may have submitted some of it.
	for work, j := range jobs {
		if _, known := s.jobs[work]; known || IsQueued(j) {
			s.jobs[work] = j
		}
	}
	s.held = slices.DeleteFunc(s.held, s.hasJob)
	return s.fill(ctx, 1)
}

func (s *Submission) hasJob(b bundle) bool {
	_, ok := s.jobs[b.work()]
	return ok
}

// jobMemory is what a job needs besides its model: the datasets and the judges.
const jobMemory = 2 << 30

func (s *Submission) submit(ctx context.Context, bundles []bundle) error {
	name := filepath.Join(JobsDir, time.Now().UTC().Format("20060102-150405.000000"))
	a, err := s.prepare(ctx, name, bundles)
	if err != nil {
		return err
	}
	// A job that Slurm has taken must reach the log.
	ctx = context.WithoutCancel(ctx)
	id, cluster, err := s.cluster.Options.submit(ctx, a)
	if err != nil {
		return errors.Join(err, os.RemoveAll(a.dir))
	}
	jobs := make([]runlog.Job, len(bundles))
	for i, b := range bundles {
		jobs[i] = runlog.Job{Work: b.work(), ID: fmt.Sprintf("%s_%d", id, i), Cluster: cluster, Dir: filepath.Join(name, strconv.Itoa(i)), State: Pending}
		s.jobs[b.work()] = jobs[i]
	}
	if err := s.cluster.Log.SaveJobs(ctx, jobs); err != nil {
		return errors.Join(err, cancel(ctx, jobs))
	}
	return nil
}

// prepare writes the folder of an array.
func (s *Submission) prepare(ctx context.Context, name string, bundles []bundle) (array, error) {
	c := s.cluster
	dir, err := filepath.Abs(filepath.Join(c.Folders.Out, name))
	if err != nil {
		return array{}, err
	}
	program, err := keepProgram(filepath.Dir(dir))
	if err != nil {
		return array{}, err
	}
	a := array{
		dir: dir, command: slices.Concat([]string{program}, c.Command, []string{dir}), godebug: lowerTo(c.Plan.Machine.Kernel),
		size: len(bundles), cpus: max(c.Threads, 1), gpu: bundles[0][0].Device == experiments.CUDA,
	}
	// A job can only wait for those on its own cluster, so new ones join those in the queue.
	for _, j := range s.jobs {
		if IsQueued(j) {
			a.cluster = max(a.cluster, j.Cluster)
		}
	}
	for i, b := range bundles {
		if err := s.writeTicket(ctx, filepath.Join(dir, strconv.Itoa(i)), b); err != nil {
			return a, err
		}
		a.memory = max(a.memory, jobMemory+b[0].Memory*3/2)
		for _, work := range b.needs() {
			if j, ok := s.jobs[work]; ok && IsQueued(j) && !slices.Contains(a.after, j.Array()) {
				a.after = append(a.after, j.Array())
			}
		}
	}
	return a, ctx.Err()
}

// lowerTo returns the GODEBUG setting with which a better processor computes as this kernel does.
func lowerTo(k runs.Kernel) string {
	switch {
	case k.Name == "avx2":
		return "cpu.avx512f=off"
	case k.Name == "avx512" && !k.BFloat16:
		return "cpu.avx512bf16=off"
	}
	return ""
}

// keepProgram copies this program to where the nodes see it, and no new build replaces it.
func keepProgram(dir string) (string, error) {
	hash, err := runs.ProgramHash()
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("build-%.8x", hash), filepath.Base(self))
	if runs.Exists(path) {
		return path, nil
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return path, whole.WriteFile(path, program, 0o777)
}
