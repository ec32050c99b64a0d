package runs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// usualMemory stands in for the footprint of work that does not state its own.
const usualMemory = 256 << 20

// Folders says where results are kept.
type Folders struct {
	Out   string // the log, runs and stages
	Cache string // judges
}

// Pending returns the tasks that the stored results lack, most urgent first. If
// only is not empty, it names the systems to work on.
func (p *Plan) Pending(stored runlog.Inventory, folders Folders, only []string) []*Task {
	b := builder{stored: stored, folders: folders, tasks: map[string]*Task{}, lastIn: map[string]*Task{}, places: map[*Task]place{}}
	for _, t := range p.tables {
		for _, row := range t.rows {
			if len(only) > 0 && !slices.Contains(only, row.entry.Name) {
				continue
			}
			for round, r := range row.runs {
				b.addScores(r, b.addRun(r, round, round == len(row.runs)-1))
			}
		}
	}
	slices.SortStableFunc(b.order, func(x, y *Task) int { return b.places[x].compare(b.places[y]) })
	return b.order
}

// A place in the queue is a phase, and a rank within the phase.
type place struct {
	phase int
	rank  time.Duration
}

// The phases put first whatever brings the report closer to complete.
const (
	scoresPhase = iota
	deterministicPhase
	judgesPhase
	firstSeedPhase // each further seed has the next phase
)

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.phase, q.phase), cmp.Compare(p.rank, q.rank))
}

// A builder makes each task once, however many rows need it.
type builder struct {
	stored  runlog.Inventory
	folders Folders
	tasks   map[string]*Task
	order   []*Task
	lastIn  map[string]*Task // by folder
	places  map[*Task]place
}

func (b *builder) add(key string, t *Task, at place) *Task {
	t.key = key
	b.tasks[key], b.places[t], b.order = t, at, append(b.order, t)
	return t
}

func (b *builder) dirOf(r *run) string { return runlog.WorkDir(b.folders.Out, r.work) }

// addRun returns nil if the run is done.
func (b *builder) addRun(r *run, round int, lastRound bool) *Task {
	if b.stored.Done[r.id] || b.tasks[r.id] != nil {
		return b.tasks[r.id]
	}
	job := runJob{run: r, dir: b.dirOf(r)}
	t := &Task{Kind: RunSystem, Label: r.label(), dir: job.dir, device: r.device()}
	t.Cost, t.memory = r.demands(r.system())
	// The run of another level has the same folder, and leaves the training there.
	if earlier := b.lastIn[job.dir]; earlier != nil {
		t.needs, t.Cost = append(t.needs, earlier), 0
	}
	b.lastIn[job.dir] = t
	at := place{deterministicPhase, t.Cost}
	var stage *Task
	if r.stage != nil {
		job.stageDir = runlog.WorkDir(b.folders.Out, r.stage.id)
		if stage = b.addStage(r, job.stageDir); stage != nil {
			t.needs, at.rank = append(t.needs, stage), at.rank+stage.Cost
		}
	}
	if r.entry.Method.UsesDev() {
		for _, metric := range experiments.MetricsOf(r.table.selecting) {
			prepare, judge := b.addJudge(metric, r.table)
			t.needs, job.judges = append(t.needs, prepare), append(job.judges, judge)
		}
	}
	if !r.entry.Method.Deterministic {
		// Cheap rows go first, except in the last round, which must not end on its longest run.
		if at.phase = firstSeedPhase + round; lastRound {
			at.rank = -at.rank
		}
	}
	// A stage is as urgent as the most urgent run that waits for it.
	if stage != nil && at.compare(b.places[stage]) < 0 {
		b.places[stage] = at
	}
	t.job = job
	return b.add(r.id, t, at)
}

// addStage returns nil if the stage is done.
func (b *builder) addStage(r *run, dir string) *Task {
	if b.tasks[r.stage.id] != nil || isSealed(dir) {
		return b.tasks[r.stage.id]
	}
	t := &Task{Kind: BuildStage, Label: r.label(), dir: dir, device: r.device(), job: stageJob{r.stage, r.table, dir}}
	t.Cost, t.memory = r.demands(r.stage.work)
	return b.add(r.stage.id, t, place{phase: math.MaxInt})
}

// demands asks a run's system or stage for its time and memory.
func (r *run) demands(work any) (cost time.Duration, memory int64) {
	if estimator, ok := work.(experiments.Estimator); ok && r.device() == experiments.CPU {
		cost = estimator.Estimate(r.table.size(), cmp.Or(r.Precision, experiments.Float32))
	}
	if footprinter, ok := work.(experiments.Footprinter); ok {
		return cost, footprinter.Footprint(r.table.size())
	}
	return cost, usualMemory
}

func (b *builder) addJudge(metric experiments.Metric, of *table) (*Task, *Judge) {
	key := of.data.Hash + " " + metric.Name
	if t := b.tasks[key]; t != nil {
		return t, t.job.(judgeJob).judge
	}
	judge := NewJudge(metric, of.data, b.folders.Cache)
	t := &Task{Kind: PrepareJudge, Label: of.data.Name + " " + metric.Name, dir: judge.dir, memory: usualMemory, job: judgeJob{judge}}
	if metric.Estimate != nil && !isSealed(judge.dir) {
		t.Cost, _ = metric.Estimate(of.size())
	}
	return b.add(key, t, place{judgesPhase, t.Cost}), judge
}

// addScores adds the metrics that a run lacks. They wait for running, unless it is nil.
func (b *builder) addScores(r *run, running *Task) {
	for _, c := range r.table.columns {
		scoring := runlog.Scoring{Run: r.id, Metric: c.Metric.Name, Version: c.Metric.Version}
		key := r.id + "." + c.Metric.Name
		if b.tasks[key] != nil || slices.Contains(b.stored.Scores[scoring], c.Name) {
			continue
		}
		prepare, judge := b.addJudge(c.Metric, r.table)
		job := scoreJob{scoring, r, judge, b.dirOf(r)}
		t := &Task{Kind: ScoreRun, Label: r.label() + ": " + c.Metric.Name, dir: job.dir, needs: []*Task{prepare}, job: job}
		if running != nil {
			t.needs = append(t.needs, running)
		}
		if c.Metric.Estimate != nil {
			_, t.Cost = c.Metric.Estimate(r.table.size())
		}
		b.add(key, t, place{phase: scoresPhase})
	}
}
