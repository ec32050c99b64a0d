package runs

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Folders says where results are kept.
type Folders struct {
	Out   string // the log, runs and stages
	Cache string // judges, for all logs
	// Judges is the output folder whose judges are used, if that is not Out.
	Judges string `json:",omitempty"`
}

// JudgesDir has, in the output folder, the judges that have scored its runs.
const JudgesDir = "_judges"

// Pending returns the steps that the stored results lack, most urgent first. If
// only is not empty, it names the systems to work on.
func (p *Plan) Pending(stored runlog.Inventory, folders Folders, only []string) []*Step {
	b := builder{stored: stored, plan: p, folders: folders, only: only, steps: map[string]*Step{}, lastIn: map[string]*Step{}, places: map[*Step]place{}}
	for _, t := range p.tables {
		var scorable []*run
		for _, row := range t.rows {
			b.addTrials(row)
			for round, r := range row.runs {
				if b.isChosen(r) && !r.vacant && b.addRun(r, round, round == len(row.runs)-1) != nil || stored.Done[r.id] {
					scorable = append(scorable, r)
				}
			}
		}
		b.addScores(t, append(scorable, t.kept...))
	}
	slices.SortStableFunc(b.order, func(x, y *Step) int { return b.places[x].compare(b.places[y]) })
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

// A builder makes each step once, however many rows need it.
type builder struct {
	plan    *Plan
	stored  runlog.Inventory
	folders Folders
	only    []string
	steps   map[string]*Step
	order   []*Step
	lastIn  map[string]*Step // by folder
	places  map[*Step]place
}

func (b *builder) add(key string, t *Step, at place) *Step {
	t.Key = key
	b.steps[key], b.places[t], b.order = t, at, append(b.order, t)
	return t
}

func (b *builder) dirOf(r *run) string { return runlog.WorkDir(b.folders.Out, r.work) }

func (b *builder) isChosen(r *run) bool { return isAmong(b.only, r.entry.Name) }

func isAmong(only []string, system string) bool {
	return len(only) == 0 || slices.Contains(only, system)
}

func (b *builder) addTrials(r row) {
	if r.contest == nil || !isAmong(b.only, r.entry.Name) {
		return
	}
	for _, point := range r.contest.points {
		for round, trial := range point.runs {
			b.addRun(trial, round, round == len(point.runs)-1)
		}
	}
}

// addRun returns nil if the run is done.
func (b *builder) addRun(r *run, round int, lastRound bool) *Step {
	if b.stored.Done[r.id] || b.steps[r.id] != nil {
		return b.steps[r.id]
	}
	f, costs := &fit{dir: b.dirOf(r), waiting: 1}, b.plan.costsOf(r, b.stored)
	t := &Step{Kind: RunSystem, Label: r.label(), Dir: f.dir, Run: r.id, Device: r.device(), Cost: costs.generate}
	earlier := b.lastIn[f.dir]
	if b.lastIn[f.dir] = t; earlier != nil {
		f = earlier.Action.(runAction).fit
		t.Needs, f.waiting = append(slices.Clone(f.needs), earlier), f.waiting+1
		b.setAction(t, r, f)
		return b.add(r.id, t, b.places[earlier])
	}
	if r.stage != nil {
		f.stageDir = runlog.WorkDir(b.folders.Out, r.stage.id)
	}
	var stage *Step
	if !f.isStored(r) {
		t.Time += costs.fit.Time
		t.Memory, stage = costs.fit.Memory, b.addStage(r, f.stageDir, costs.stage)
		if r.entry.Method.UsesDev() {
			f.judges = b.addDevJudges(r, t, slices.Concat(r.selecting, r.claimed))
		}
	}
	at := place{deterministicPhase, t.Time}
	if stage != nil {
		t.Needs, at.rank = append(t.Needs, stage), at.rank+stage.Time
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
	f.needs = slices.Clone(t.Needs)
	b.setAction(t, r, f)
	return b.add(r.id, t, at)
}

func (b *builder) setAction(t *Step, r *run, f *fit) {
	action := runAction{run: r, fit: f}
	if r.onTest != nil {
		action.judges = b.addDevJudges(r, t, r.selecting)
	}
	t.Action = action
}

// addDevJudges makes a run's step wait for the judges of some scores.
func (b *builder) addDevJudges(r *run, t *Step, columns []spec.Column) (judges []*Judge) {
	for _, metric := range spec.MetricsOf(columns) {
		prepare, judge := b.addJudge(metric, r.table)
		if judges = append(judges, judge); !slices.Contains(t.Needs, prepare) {
			t.Needs = append(t.Needs, prepare)
		}
	}
	return judges
}

// addStage returns nil if there is no stage to build.
func (b *builder) addStage(r *run, dir string, cost Cost) *Step {
	if r.stage == nil || IsSealed(dir) {
		return nil
	}
	if t := b.steps[r.stage.id]; t != nil {
		return t
	}
	t := &Step{Kind: BuildStage, Label: r.label(), Dir: dir, Run: r.id, Device: r.device(), Cost: cost, Action: stageAction{r, dir}}
	return b.add(r.stage.id, t, place{phase: math.MaxInt})
}

func (b *builder) addJudge(metric experiments.Metric, of *table) (*Step, *Judge) {
	key := of.data.Hash + " " + metric.Name
	if t := b.steps[key]; t != nil {
		return t, t.Action.(prepareAction).judge
	}
	judge := NewJudge(metric, of.data, b.folders.Cache).On(b.plan.Machine)
	judge.kept = filepath.Join(cmp.Or(b.folders.Judges, b.folders.Out), JudgesDir, filepath.Base(judge.dir))
	t := &Step{Kind: PrepareJudge, Label: of.data.Name + " " + metric.Name, Dir: judge.kept, Cost: Cost{Memory: usualMemory}, Action: prepareAction{judge}}
	// A host that submits to Slurm has no GPU open, but its jobs will.
	t.Device = identity{Kernel: b.plan.Machine.KernelFor(metric.Accelerated).Name}.device()
	if !judge.isTrained() && t.Device == experiments.CPU {
		t.Time = b.plan.probes.judges[judge.kept].prepare
	}
	return b.add(key, t, place{judgesPhase, t.Time}), judge
}
