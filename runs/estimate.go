package runs

import (
	"math"
	"time"
)

// threadGain is the assumed exponent of the speed-up from threads: two of them
// make a task 1.5 times as fast.
const threadGain = 0.6

// Estimate plays the tasks through the executor's queue, and returns the wall time.
func Estimate(tasks []*Task, limits Limits) time.Duration {
	q := newQueue(tasks, limits)
	left := map[*Task]float64{} // seconds on one core
	speed := func(t *Task) float64 {
		crowding := min(float64(limits.Cores)/float64(len(q.running)), 1)
		return crowding * math.Pow(float64(min(q.threads(t), limits.Cores)), threadGain)
	}
	var total float64
	for {
		for t := q.start(); t != nil; t = q.start() {
			left[t] = t.Cost.Seconds()
		}
		if len(q.running) == 0 {
			return time.Duration(total * float64(time.Second))
		}
		first, step := q.running[0], math.Inf(1)
		for _, t := range q.running {
			if until := left[t] / speed(t); until < step {
				first, step = t, until
			}
		}
		for _, t := range q.running {
			left[t] -= step * speed(t)
		}
		total += step
		q.end(first)
	}
}
