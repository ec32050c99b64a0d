package runs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Folders says where results are kept.
type Folders struct {
	Out   string // the log, runs and stages
	Cache string // judges
}

// Pending returns the steps that the stored results lack, most urgent first. If
// only is not empty, it names the systems to work on.
func (p *Plan) Pending(stored runlog.Inventory, folders Folders, only []string) []*Step {
	b := builder{stored: stored, plan: p, folders: folders, steps: map[string]*Step{}, lastIn: map[string]*Step{}, places: map[*Step]place{}}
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
		t.Action, t.Needs, f.waiting = runAction{r, f}, append(slices.Clone(earlier.Needs), earlier), f.waiting+1
		return b.add(r.id, t, b.places[earlier])
	}
	t.Action = runAction{r, f}
	if r.stage != nil {
		f.stageDir = runlog.WorkDir(b.folders.Out, r.stage.id)
	}
	var stage *Step
	if !f.isStored(r) {
		t.Time += costs.fit.Time
		t.Memory, stage = costs.fit.Memory, b.addStage(r, f.stageDir, costs.stage)
		b.addSelection(r, t, f)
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
	return b.add(r.id, t, at)
}

// addSelection makes a run wait for the judges that choose its checkpoint.
func (b *builder) addSelection(r *run, t *Step, f *fit) {
	if r.entry.Method.UsesDev() {
		for _, metric := range spec.MetricsOf(r.selecting) {
			prepare, judge := b.addJudge(metric, r.table)
			t.Needs, f.judges = append(t.Needs, prepare), append(f.judges, judge)
		}
	}
}

// addStage returns nil if there is no stage to build.
func (b *builder) addStage(r *run, dir string, cost Cost) *Step {
	if r.stage == nil || IsSealed(dir) {
		return nil
	}
	if t := b.steps[r.stage.id]; t != nil {
		return t
	}
	t := &Step{Kind: BuildStage, Label: r.label(), Dir: dir, Device: r.device(), Cost: cost, Action: stageAction{r, dir}}
	return b.add(r.stage.id, t, place{phase: math.MaxInt})
}

func (b *builder) addJudge(metric experiments.Metric, of *table) (*Step, *Judge) {
	key := of.data.Hash + " " + metric.Name
	if t := b.steps[key]; t != nil {
		return t, t.Action.(prepareAction).judge
	}
	judge := NewJudge(metric, of.data, b.folders.Cache)
	t := &Step{Kind: PrepareJudge, Label: of.data.Name + " " + metric.Name, Dir: judge.dir, Cost: Cost{Memory: usualMemory}, Action: prepareAction{judge}}
	if !IsSealed(judge.dir) {
		t.Time = b.plan.probes.judges[judge.dir].prepare
	}
	return b.add(key, t, place{judgesPhase, t.Time}), judge
}

// addScores adds the metrics that a run lacks. They wait for running, unless it is nil.
func (b *builder) addScores(r *run, running *Step) {
	for _, c := range r.table.columns {
		scoring := runlog.Scoring{Run: r.id, Metric: c.Metric.Name, Version: c.Metric.Version}
		key := r.id + "." + c.Metric.Name
		if b.steps[key] != nil || slices.Contains(b.stored.Scores[scoring], c.Name) || c.NeedsControl() && r.Control == "" {
			continue
		}
		prepare, judge := b.addJudge(c.Metric, r.table)
		action := scoreAction{scoring, r, judge, b.dirOf(r)}
		t := &Step{Kind: ScoreRun, Label: r.label() + ": " + c.Metric.Name, Dir: action.dir, Run: r.id, Needs: []*Step{prepare}, Action: action}
		if running != nil {
			t.Needs = append(t.Needs, running)
		}
		t.Time = b.plan.probes.judges[judge.dir].score
		b.add(key, t, place{phase: scoresPhase})
	}
}
