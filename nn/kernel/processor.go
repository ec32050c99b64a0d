package kernel

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"time"
)

// best honours GODEBUG=cpu.avx512f=off and the like, through package cpu.
var best = func() routines {
	all := supported()
	return all[len(all)-1]
}()

// Name returns the instruction set in use: avx512, avx2, neon or portable.
func Name() string { return best.name }

// HasBFloat16 reports whether this processor multiplies in bfloat16.
func HasBFloat16() bool { return best.half != nil }

// cores bounds the threads that poll, since any more would only get in the way.
var cores = runtime.GOMAXPROCS(0)

// A processor is the Device of this CPU. It runs kernels on several threads.
type processor struct {
	routines routines
	format   *format // of the operands of Mul and AddOuter
	scratch  []Arena // one for each thread
	shared   Arena   // lasts for one kernel
	packed   Arena   // lasts as long as the device

	current    atomic.Pointer[job]
	helpers    atomic.Int32
	aloneUntil time.Time
}

func newProcessor(r routines, bfloat16 bool) (*processor, error) {
	e := &processor{routines: r, format: r.single, scratch: make([]Arena, 1)}
	if bfloat16 {
		if e.format = r.half; e.format == nil {
			return nil, fmt.Errorf("this processor (%s) cannot multiply in bfloat16; choose the precision float32 or auto", r.name)
		}
	}
	return e, nil
}

func (*processor) Allocate(elements int) []float32 {
	block := make([]float32, elements)
	preferHugePages(block)
	return block
}

func (e *processor) Upload(dst, host Mat)   { e.Copy(dst, host) }
func (e *processor) Download(host, src Mat) { e.Copy(host, src) }
func (*processor) Breadth() int             { return 1 }

func (e *processor) SetThreads(n int) {
	if n = max(n, 1); n != len(e.scratch) {
		e.scratch = make([]Arena, n)
	}
}

const (
	// minWork is the least work, in elements touched, that repays a second thread.
	minWork = 8 << 10
	// patience is how long a helper polls before it ends. Kernels last microseconds,
	// too short to wake a sleeping thread for each.
	patience = 500 * time.Microsecond
	// A helper that is later than stall has lost its core to another program. Waiting
	// for it each time would be slower than one thread, so the caller works alone for
	// restAfterStall times as long as it waited.
	stall          = time.Millisecond
	restAfterStall = 8
)

// A job is a range of items, cut into parts that threads claim.
type job struct {
	body          func(scratch *Arena, lo, hi int)
	scratch       []Arena // one for each part
	items         int
	claimed, done atomic.Int32
	failure       atomic.Value
}

// split runs body over the items from 0 to n, each of which touches about cost
// elements. Each call of body gets an empty arena.
func (e *processor) split(n, cost int, body func(scratch *Arena, lo, hi int)) {
	parts := min(len(e.scratch), n, n*cost/minWork)
	if parts <= 1 || time.Now().Before(e.aloneUntil) {
		e.scratch[0].Reset()
		body(&e.scratch[0], 0, n)
		return
	}
	j := &job{body: body, scratch: e.scratch[:parts], items: n}
	j.claimed.Store(1) // the caller keeps the first rows, which its cache holds
	e.current.Store(j)
	for int(e.helpers.Load()) < min(parts, cores)-1 {
		e.helpers.Add(1)
		go e.help()
	}
	start := time.Now()
	j.run(0)
	j.runUnclaimed()
	worked := time.Since(start)
	for polls := 1; int(j.done.Load()) < parts; polls++ {
		if polls%(1<<16) == 0 {
			runtime.Gosched()
		}
	}
	if waited := time.Since(start) - worked; waited > worked+stall {
		e.aloneUntil = time.Now().Add(min(restAfterStall*waited, time.Second))
	}
	if failure := j.failure.Load(); failure != nil {
		panic(failure)
	}
}

func (e *processor) help() {
	defer e.helpers.Add(-1)
	var last *job
	for idle := time.Now(); time.Since(idle) < patience; {
		if j := e.current.Load(); j != last {
			last = j
			if j.runUnclaimed() {
				idle = time.Now()
			}
		}
	}
}

func (j *job) runUnclaimed() (ran bool) {
	for {
		part := int(j.claimed.Add(1)) - 1
		if part >= len(j.scratch) {
			return ran
		}
		j.run(part)
		ran = true
	}
}

// run hands a panic to the caller of split, so that it fails one run, not the process.
func (j *job) run(part int) {
	defer func() {
		if failure := recover(); failure != nil {
			j.failure.Store(fmt.Sprint(failure))
		}
		j.done.Add(1)
	}()
	parts, scratch := len(j.scratch), &j.scratch[part]
	scratch.Reset()
	j.body(scratch, j.items*part/parts, j.items*(part+1)/parts)
}

// each calls body for the items from 0 to n, in parallel.
func (e *processor) each(n, cost int, body func(i int)) {
	e.split(n, cost, func(_ *Arena, lo, hi int) {
		for i := lo; i < hi; i++ {
			body(i)
		}
	})
}
