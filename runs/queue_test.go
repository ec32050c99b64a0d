package runs

import (
	"slices"
	"testing"
	"time"
)

func TestLastTasksGetTheIdleCores(t *testing.T) {
	a, b, c := &Task{}, &Task{}, &Task{}
	q := newQueue([]*Task{a, b, c}, Limits{Cores: 5, Jobs: 3})
	check := func(want ...int) {
		t.Helper()
		var got []int
		for _, task := range q.running {
			got = append(got, q.threads(task))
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
	machine := Machine{Cores: 8, Memory: 100}
	huge, large, other, small := &Task{memory: 500}, &Task{memory: 50}, &Task{memory: 50}, &Task{memory: 20}
	tasks := []*Task{huge, large, other, small}
	q := newQueue(tasks, machine.Limits(0, 0))
	if q.start() != huge || q.start() != nil {
		t.Fatal("a task that exceeds the memory should run, and alone")
	}
	if q.end(huge); q.start() != large || q.start() != small || q.start() != nil {
		t.Error("only what fits should start")
	}
	if q = newQueue(tasks, machine.Limits(2, 0)); q.start() != huge || q.start() != large || q.start() != nil {
		t.Error("a chosen number of jobs should be obeyed")
	}
}

func TestEstimate(t *testing.T) {
	stage := &Task{Cost: 3 * time.Minute}
	tasks := []*Task{stage, {Cost: 5 * time.Minute, needs: []*Task{stage}}, {Cost: time.Minute}, {}}
	for limits, want := range map[Limits]time.Duration{
		{Cores: 1, Jobs: 1}:             9 * time.Minute,
		{Cores: 1, Jobs: 4}:             9 * time.Minute,
		{Cores: 4, Jobs: 4, Threads: 1}: 8 * time.Minute,
	} {
		if got := Estimate(tasks, limits).Round(time.Second); got != want {
			t.Errorf("%+v: got %v, want %v", limits, got, want)
		}
	}
	if got := Estimate(tasks, Limits{Cores: 2, Jobs: 2}); got >= 8*time.Minute || got <= 4*time.Minute+30*time.Second {
		t.Errorf("got %v; a second thread should help, but not twofold", got)
	}
}
