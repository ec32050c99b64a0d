package runs

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	// probingLimit is when no more probes start. Other settings of a method then pass
	// for the last that were probed.
	probingLimit = 15 * time.Second
	// probeInputs is how many sentences are written or scored.
	probeInputs = 32
)

// probes holds what they have measured.
type probes struct {
	runs   map[runlog.Likeness]runCosts
	stages map[string]Cost       // by id
	judges map[string]judgeCosts // by folder
}

type judgeCosts struct{ prepare, score time.Duration }

// Schedule is [Plan.Pending] with the costs of work that can be probed: it does a few
// updates of each kind in a scratch folder, on this machine and this data.
func (p *Plan) Schedule(ctx context.Context, stored runlog.Inventory, folders Folders, only []string) ([]*Step, error) {
	dir, err := os.MkdirTemp("", "ctrltext-probe-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	p.probes = probes{map[runlog.Likeness]runCosts{}, map[string]Cost{}, map[string]judgeCosts{}}
	steps, start, latest := p.Pending(stored, folders, only), time.Now(), map[[2]string]runCosts{}
	for _, step := range steps {
		switch a := step.Action.(type) {
		case prepareAction:
			if _, known := p.probes.judges[step.Dir]; !known && step.TrainsJudge() && step.Device == experiments.CPU {
				p.probes.judges[step.Dir] = probeJudge(ctx, a.judge, dir)
			}
		case runAction:
			r, like := a.run, p.likeness(a.run)
			if _, known := p.probes.runs[like]; known || !r.needsProbe() || a.fit.isStored(r) {
				continue
			}
			kind := [2]string{r.Kind, r.Data}
			if _, known := latest[kind]; !known || time.Since(start) < probingLimit {
				latest[kind] = p.probes.run(ctx, r, dir)
			}
			p.probes.runs[like] = latest[kind]
		}
	}
	if len(p.probes.runs)+len(p.probes.judges) > 0 {
		steps = p.Pending(stored, folders, only)
	}
	return steps, ctx.Err()
}

// small returns a dataset with few dev instances, which also stand in for its test split.
func small(data *corpus.Dataset) *corpus.Dataset {
	d := *data.Whole()
	d.Dev = d.Dev[:min(len(d.Dev), probeInputs)]
	d.Test = d.Dev
	return &d
}

// run measures nothing of a system that fails, and leaves it to the real run to say why.
func (ps probes) run(ctx context.Context, r *run, dir string) (c runCosts) {
	var clock stopwatch
	a := Attempt{Entry: r.entry, Data: small(r.table.data), Resources: clock.resources(), Seed: 1}
	if r.device() == experiments.CPU {
		a.Precision = r.Precision
	}
	if r.stage != nil {
		a.StageDir = filepath.Join(dir, r.stage.id)
		if _, known := ps.stages[r.stage.id]; !known {
			ps.stages[r.stage.id] = clock.measure(func() error { return a.Build(ctx) })
		}
		c.stage = ps.stages[r.stage.id]
	}
	c.fit = clock.measure(func() error { return a.Fit(ctx, dir) })
	c.generate = clock.measure(func() error { return a.Generate(ctx) })
	// A network that has learnt nothing writes on and on.
	written, usual := 0, 0
	for i, output := range a.Outputs {
		written, usual = written+len(output), usual+len(a.Data.Test[i].Reference)
	}
	c.generate.Time = c.generate.Time / time.Duration(len(a.Data.Test)) * time.Duration(len(r.table.data.Test)*usual/max(written, usual, 1))
	c.generate.Memory = c.fit.Memory
	return c
}

func probeJudge(ctx context.Context, j *Judge, dir string) judgeCosts {
	var clock stopwatch
	data := small(j.data)
	judge := NewJudge(j.metric, data, dir)
	prepare := clock.measure(func() error { return judge.Prepare(ctx, clock.resources()) })
	score := clock.measure(func() error {
		_, err := judge.Assess(ctx, Read(human.Method, data, data.Test, Answers(data.Test)))
		return err
	})
	return judgeCosts{prepare.Time, score.Time / time.Duration(len(data.Test)) * time.Duration(len(j.data.Test))}
}

// A stopwatch cuts loops short, and moves on by the time that they would have taken.
type stopwatch struct {
	skipped time.Duration
	peak    int64
}

func (p *stopwatch) now() time.Time { return time.Now().Add(p.skipped) }

func (p *stopwatch) resources() experiments.Resources {
	res := Alone(1)
	res.Probe = p.count
	return res
}

func (p *stopwatch) count(n int) iter.Seq[int] {
	const untimed, least, enough = 2, 2, 50 * time.Millisecond // The first turns also allocate.
	return func(yield func(int) bool) {
		var start, began time.Time
		for i := range n {
			if i == untimed {
				start, began = p.now(), time.Now()
			}
			if timed := i - untimed; timed >= least && time.Since(began) > enough {
				p.skipped += p.now().Sub(start) / time.Duration(timed) * time.Duration(n-i)
				return
			}
			if !yield(i) {
				return
			}
			p.peak = max(p.peak, heapSize())
		}
	}
}

func (p *stopwatch) measure(work func() error) Cost {
	runtime.GC()
	before, start := heapSize(), p.now()
	p.peak = before
	if Guard(work) != nil {
		return Cost{Memory: usualMemory}
	}
	return Cost{p.now().Sub(start), max(p.peak, heapSize()) - before}
}

func heapSize() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
