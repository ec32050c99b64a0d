package local

import (
	"slices"
	"testing"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

func TestLastTasksGetTheIdleCores(t *testing.T) {
	a, b, c := &runs.Step{}, &runs.Step{}, &runs.Step{}
	q := newQueue([]*runs.Step{a, b, c}, Limits{Cores: 5, Jobs: 3})
	check := func(want ...int) {
		t.Helper()
		var got []int
		for _, step := range q.running {
			got = append(got, q.threads(step))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got threads %v, want %v", got, want)
		}
	}
	for range 3 {
		q.start()
	}
	check(2, 2, 1)
	q.end(a)
	check(3, 2)
	q.end(c)
	check(5)
	q.limits.Threads = 2
	check(2)
}

func TestMemoryBoundsTheDefaultJobs(t *testing.T) {
	machine := runs.Machine{Cores: 8, Memory: 100}
	huge, large, other, small := &runs.Step{Cost: runs.Cost{Memory: 500}}, &runs.Step{Cost: runs.Cost{Memory: 50}}, &runs.Step{Cost: runs.Cost{Memory: 50}}, &runs.Step{Cost: runs.Cost{Memory: 20}}
	steps := []*runs.Step{huge, large, other, small}
	q := newQueue(steps, LimitsOn(machine, 0, 0))
	if q.start() != huge || q.start() != nil {
		t.Fatal("a step that exceeds the memory should run, and alone")
	}
	if q.end(huge); q.start() != large || q.start() != small || q.start() != nil {
		t.Error("only what fits should start")
	}
	if q = newQueue(steps, LimitsOn(machine, 2, 0)); q.start() != huge || q.start() != large || q.start() != nil {
		t.Error("a chosen number of jobs should be obeyed")
	}
}

func TestEstimate(t *testing.T) {
	stage := &runs.Step{Cost: runs.Cost{Time: 3 * time.Minute}}
	steps := []*runs.Step{stage, {Cost: runs.Cost{Time: 5 * time.Minute}, Needs: []*runs.Step{stage}}, {Cost: runs.Cost{Time: time.Minute}}, {}}
	for limits, want := range map[Limits]time.Duration{
		{Cores: 1, Jobs: 1}:             9 * time.Minute,
		{Cores: 1, Jobs: 4}:             9 * time.Minute,
		{Cores: 4, Jobs: 4, Threads: 1}: 8 * time.Minute,
	} {
		if got := Estimate(steps, limits).Round(time.Second); got != want {
			t.Errorf("%+v: got %v, want %v", limits, got, want)
		}
	}
}

func TestRunsThatShareAGPUFitItsMemory(t *testing.T) {
	on := func(device experiments.Device) *runs.Step {
		return &runs.Step{Device: device, Cost: runs.Cost{Memory: 1 << 30}}
	}
	steps := []*runs.Step{on(experiments.CUDA), on(experiments.CUDA), on(experiments.CUDA), on(experiments.CPU)}
	q := newQueue(steps, LimitsOn(runs.Machine{Cores: 16, Memory: 64 << 30, GPUMemory: judgesOnGPU + 5<<29}, 0, 0))
	for range steps {
		q.start()
	}
	if !slices.Equal(q.running, []*runs.Step{steps[0], steps[1], steps[3]}) {
		t.Errorf("%d steps have started, want two on the GPU and the one that is not", len(q.running))
	}
}
