package runs

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
)

// Limits bounds the work that goes on at once.
type Limits struct {
	Cores int
	// Jobs is the most tasks at once.
	Jobs int
	// Threads fixes the cores of each task. With zero, running tasks share them all.
	Threads int
	// Memory bounds the sum of the running tasks' footprints, unless it is zero.
	Memory int64
}

// Limits fills in the defaults for a user's choice of jobs and threads, where
// zero is no choice. Whoever chooses the jobs is trusted about memory.
func (m Machine) Limits(jobs, threads int) Limits {
	limits := Limits{Cores: m.Cores, Jobs: jobs, Threads: threads}
	if jobs == 0 {
		// A quarter is left for the datasets, the collector and other programs.
		limits.Jobs, limits.Memory = max(m.Cores/max(threads, 1), 1), m.Memory/4*3
	}
	return limits
}

// A queue decides which task starts next, for real runs and for estimates alike.
type queue struct {
	limits     Limits
	rank       map[*Task]int
	unmet      map[*Task]int // needs that have not ended
	dependents map[*Task][]*Task
	ready      []*Task // by rank
	running    []*Task // oldest first
	memory     int64
}

func newQueue(tasks []*Task, limits Limits) *queue {
	q := &queue{limits: limits, rank: map[*Task]int{}, unmet: map[*Task]int{}, dependents: map[*Task][]*Task{}}
	for i, t := range tasks {
		q.rank[t], q.unmet[t] = i, len(t.needs)
		for _, need := range t.needs {
			q.dependents[need] = append(q.dependents[need], t)
		}
		if len(t.needs) == 0 {
			q.ready = append(q.ready, t)
		}
	}
	return q
}

// start takes the most urgent task that is ready and fits, or returns nil.
func (q *queue) start() *Task {
	if len(q.running) >= q.limits.Jobs {
		return nil
	}
	i := slices.IndexFunc(q.ready, func(t *Task) bool {
		return q.limits.Memory == 0 || len(q.running) == 0 || q.memory+t.memory <= q.limits.Memory
	})
	if i < 0 {
		return nil
	}
	t := q.ready[i]
	q.ready, q.running, q.memory = slices.Delete(q.ready, i, i+1), append(q.running, t), q.memory+t.memory
	return t
}

// end frees a task's place, however it went.
func (q *queue) end(t *Task) {
	q.leave(t)
	for _, next := range q.dependents[t] {
		if q.unmet[next]--; q.unmet[next] == 0 {
			q.offer(next)
		}
	}
}

// leave frees a task's place without ending it.
func (q *queue) leave(t *Task) {
	q.running = slices.DeleteFunc(q.running, func(other *Task) bool { return other == t })
	q.memory -= t.memory
}

// offer makes a task ready.
func (q *queue) offer(t *Task) {
	i, _ := slices.BinarySearchFunc(q.ready, t, func(a, b *Task) int { return cmp.Compare(q.rank[a], q.rank[b]) })
	q.ready = slices.Insert(q.ready, i, t)
}

// threads is a running task's share of the cores. The oldest get the remainder.
func (q *queue) threads(t *Task) int {
	if t.device == experiments.CUDA {
		return 1
	}
	if q.limits.Threads > 0 {
		return q.limits.Threads
	}
	n := max(len(q.running), 1)
	share := q.limits.Cores / n
	if slices.Contains(q.running[:q.limits.Cores%n], t) {
		share++
	}
	return max(share, 1)
}
