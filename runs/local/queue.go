package local

import (
	"cmp"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

// Limits bounds the work that goes on at once.
type Limits struct {
	Cores int
	// Jobs is the most steps at once.
	Jobs int
	// Threads fixes the cores of each step. With zero, running steps share them all.
	Threads int
	// Memory bounds the sum of the running steps' footprints, and GPUMemory that of those on the GPU. Zero is no bound.
	Memory, GPUMemory int64
}

// judgesOnGPU is the memory that the judges hold there from their first use on.
const judgesOnGPU = 3 << 30

// LimitsOn fills in the defaults for a user's choice of jobs and threads, where
// zero is no choice. Whoever chooses the jobs is trusted about memory.
func LimitsOn(m runs.Machine, jobs, threads int) Limits {
	limits := Limits{Cores: m.Cores, Jobs: jobs, Threads: threads}
	if jobs == 0 {
		// A quarter is left for the datasets, the collector and other programs.
		limits.Jobs, limits.Memory = max(m.Cores/max(threads, 1), 1), m.Memory/4*3
		if m.GPUMemory > 0 {
			limits.GPUMemory = max(m.GPUMemory-judgesOnGPU, 1)
		}
	}
	return limits
}

// A queue decides which step starts next.
type queue struct {
	limits     Limits
	rank       map[*runs.Step]int
	unmet      map[*runs.Step]int // needs that have not ended
	dependents map[*runs.Step][]*runs.Step
	ready      []*runs.Step // by rank
	running    []*runs.Step // oldest first
}

func newQueue(steps []*runs.Step, limits Limits) *queue {
	q := &queue{limits: limits, rank: map[*runs.Step]int{}, unmet: map[*runs.Step]int{}, dependents: map[*runs.Step][]*runs.Step{}}
	for i, t := range steps {
		q.rank[t], q.unmet[t] = i, len(t.Needs)
		for _, need := range t.Needs {
			q.dependents[need] = append(q.dependents[need], t)
		}
		if len(t.Needs) == 0 {
			q.ready = append(q.ready, t)
		}
	}
	return q
}

// start takes the most urgent step that is ready and fits, or returns nil.
func (q *queue) start() *runs.Step {
	if len(q.running) >= q.limits.Jobs {
		return nil
	}
	onGPU := slices.DeleteFunc(slices.Clone(q.running), func(t *runs.Step) bool { return t.Device != experiments.CUDA })
	i := slices.IndexFunc(q.ready, func(t *runs.Step) bool {
		return fits(t, q.running, q.limits.Memory) && (t.Device != experiments.CUDA || fits(t, onGPU, q.limits.GPUMemory))
	})
	if i < 0 {
		return nil
	}
	t := q.ready[i]
	q.ready, q.running = slices.Delete(q.ready, i, i+1), append(q.running, t)
	return t
}

// fits lets a step that is alone try, however large it is.
func fits(t *runs.Step, beside []*runs.Step, limit int64) bool {
	sum := t.Memory
	for _, other := range beside {
		sum += other.Memory
	}
	return limit == 0 || len(beside) == 0 || sum <= limit
}

// end frees a step's place, however it went.
func (q *queue) end(t *runs.Step) {
	q.leave(t)
	for _, next := range q.dependents[t] {
		if q.unmet[next]--; q.unmet[next] == 0 {
			q.offer(next)
		}
	}
}

// leave frees a step's place without ending it.
func (q *queue) leave(t *runs.Step) {
	q.running = slices.DeleteFunc(q.running, func(other *runs.Step) bool { return other == t })
}

// offer makes a step ready.
func (q *queue) offer(t *runs.Step) {
	i, _ := slices.BinarySearchFunc(q.ready, t, func(a, b *runs.Step) int { return cmp.Compare(q.rank[a], q.rank[b]) })
	q.ready = slices.Insert(q.ready, i, t)
}

// threads is a running step's share of the cores. The oldest get the remainder.
func (q *queue) threads(t *runs.Step) int {
	if t.Device == experiments.CUDA {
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

// Estimate returns the wall time of some steps: their sum, shared out over the jobs, but
// no less than the longest with what it waits for.
func Estimate(steps []*runs.Step, limits Limits) time.Duration {
	var sum, longest time.Duration
	for _, s := range steps {
		sum, longest = sum+s.Time, max(longest, s.Time)
		for _, need := range s.Needs {
			longest = max(longest, s.Time+need.Time)
		}
	}
	return max(sum/time.Duration(min(limits.Jobs, limits.Cores)), longest)
}
