package slurm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Limits on submitted jobs and named clusters need an accounting database, which the
// Slurm of the script tests lacks. These scripts answer as Slurm 22.05 does with one.
const (
	sbatch = `#!/bin/sh
size=$((${2#--array=0-} + 1)) room=$(cat room)
[ $size -le 101 ] || { echo 'sbatch: error: Batch job submission failed: Invalid job array specification' >&2; exit 1; }
[ $size -le $room ] || { echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1; }
echo $((room - size)) >room
echo "$*" >>submitted
id=$(grep -c . submitted)
seq -f "${id}_%g PENDING" 0 $((size - 1)) >>queue
echo "$id;far"`
	squeue = `#!/bin/sh
[ "$1" != --clusters=far ] || { echo CLUSTER: far; cat queue; }`
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o777))
}

// site moves to a folder with those scripts.
func site(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	write(t, "sbatch", sbatch)
	write(t, "squeue", squeue)
}

// sweep holds a stage, and runs that need it.
func sweep(t *testing.T, size int) *Submission {
	site(t)
	log, err := runlog.Create(t.Context(), "out")
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	stage := &runs.Step{Kind: runs.BuildStage, Dir: "stage"}
	s := &Submission{
		cluster: Cluster{Log: log, Plan: &runs.Plan{}, Folders: runs.Folders{Out: "out"}},
		jobs:    map[string]runlog.Job{}, held: []bundle{{stage}}, largest: maxArray,
	}
	for i := range size {
		s.held = append(s.held, bundle{{Kind: runs.RunSystem, Dir: fmt.Sprint("run", i), Needs: []*runs.Step{stage}}})
	}
	return s
}

func TestALargeSweepKeepsToTheClustersLimits(t *testing.T) {
	s, ctx := sweep(t, 110), t.Context()
	write(t, "room", "0")
	if err := s.fill(ctx, maxArray); !says(queueFull, err) {
		t.Fatalf("with no job of its own to wait for, got %v", err)
	}
	write(t, "room", "104")
	if must(t, s.fill(ctx, maxArray)); s.Held() != 7 {
		t.Fatalf("%d jobs are held, want 7", s.Held())
	}
	write(t, "room", "104")
	must(t, s.topUp(ctx))

	jobs, err := Poll(ctx, s.cluster.Log)
	queue, queueErr := os.ReadFile("queue")
	submitted, submittedErr := os.ReadFile("submitted")
	if must(t, err, queueErr, submittedErr); len(jobs) != 111 || strings.Count(string(queue), "\n") != 111 {
		t.Fatalf("the log has %d jobs, and the queue is\n%s", len(jobs), queue)
	}
	for _, j := range jobs {
		if !strings.HasSuffix(Describe(j), " on far is PENDING") {
			t.Fatal(Describe(j))
		}
	}
	for _, line := range slices.Collect(strings.Lines(string(submitted)))[1:] {
		if !strings.Contains(line, "--dependency=afterany:1 --clusters=far") {
			t.Errorf("runs should follow their stage: %s", line)
		}
	}
}

func TestJobsThatWereWronglyCalledGoneAreFoundAgain(t *testing.T) {
	s, ctx := sweep(t, 1), t.Context()
	write(t, "room", "2")
	must(t, s.fill(ctx, maxArray), os.Rename("queue", "hidden"))
	write(t, "queue", "")
	if jobs, err := Poll(ctx, s.cluster.Log); err != nil || jobs["stage"].State != Gone {
		t.Fatalf("got %v, %v", jobs, err)
	}
	must(t, os.Rename("hidden", "queue"))
	if queued, err := s.cluster.queued(ctx); err != nil || len(queued) != 2 {
		t.Errorf("got %v, %v", queued, err)
	}
}

func TestAJobWaitsForAFinishedStageToShow(t *testing.T) {
	site(t)
	for state, want := range map[string]string{Completed: "<nil>", "CANCELLED": "its job was stopped before it was done; see job/log.txt"} {
		write(t, "queue", "1_0 "+state)
		synctest.Test(t, func(t *testing.T) {
			stage := &runs.Step{Dir: state}
			ticket := Ticket{Needs: map[string]runlog.Job{stage.Work(): {ID: "1_0", Cluster: "far", Dir: "job"}}}
			defer time.AfterFunc(time.Minute, func() { write(t, filepath.Join(stage.Dir, ".done"), "") }).Stop()
			if err := ticket.await(t.Context(), stage, time.Now().Add(visibleWithin)); fmt.Sprint(err) != want {
				t.Errorf("%s: got %v", state, err)
			}
		})
	}
}
