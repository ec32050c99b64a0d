package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A contest fills a row with the best of some points on dev. A trial is a point's run on
// the dev sample. It shares its fit with a run on test, which is planned only if the point wins.
type contest struct {
	// points have the trials of the spec's seeds.
	points []row
	// vacancies hold the row's places until there is a winner. They get no steps.
	vacancies []*run

	winner *row
	// evidence has the trials that were compared.
	evidence []*run
}

func (p *Plan) contestRow(entry spec.Entry, t *table) (row, error) {
	selecting := p.catalog.Selecting(entry.Method, t.data.Info)
	switch {
	case len(t.data.Dev) == 0:
		return row{}, fmt.Errorf("%s has no dev split to select on", t.data.Name)
	case len(selecting) == 0:
		return row{}, fmt.Errorf(`none of the usual scores of %s can give it a dev score; give it "datasets" that suit it, or no "select"`, t.data.Name)
	}
	c, vacancy := &contest{}, identity{Kind: entry.Method.Name, Version: entry.Method.Version, Data: t.data.Hash}
	for _, point := range entry.Points {
		trials, err := p.trialsOf(point.For(t.size), entry.Name, t, p.Spec.SeedsOf(t.data.Name, entry.Name))
		if err != nil {
			return row{}, err
		}
		c.points, vacancy.Dev = append(c.points, row{entry: trials[0].entry, runs: trials}), append(vacancy.Dev, trials[0].recipe())
	}
	entry.Settings, entry.Departures, vacancy.Control = json.RawMessage("{}"), nil, entry.Control
	for _, trial := range c.points[0].runs {
		vacancy.Seed = trial.Seed
		c.vacancies = append(c.vacancies, &run{identity: vacancy, id: vacancy.id(), work: vacancy.id(), entry: entry, table: t, vacant: true})
	}
	r := row{entry: entry, contest: c}
	p.choose(&r, func(*run) {})
	return r, nil
}

// fits returns the runs that may be the first to train for a row.
func (r row) fits() []*run {
	all := slices.Clone(r.runs)
	if r.contest != nil {
		for _, point := range r.contest.points {
			for _, trial := range point.runs {
				all = append(all, trial, trial.onTest)
			}
		}
	}
	return all
}

// trialsOf returns the trials of a point of the named row.
func (p *Plan) trialsOf(point spec.Entry, name string, t *table, seeds []uint64) ([]*run, error) {
	onDev, onTest := point, point
	onDev.Name, onTest.Name = point.Name+" on dev", name
	trials, devErr := p.runsOf(onDev, t, seeds)
	tests, testErr := p.runsOf(onTest, t, seeds)
	if err := cmp.Or(devErr, testErr); err != nil {
		return nil, err
	}
	for i, r := range trials {
		r.Dev, r.onTest = selection(r.selecting), tests[i]
		r.name()
	}
	return trials, nil
}

// choose gives a row the runs of the point with the best mean on dev, and of equals the first.
// No point can be left out, so the row waits for every trial, unless it has only one point.
func (p *Plan) choose(r *row, recall func(*run)) {
	c := r.contest
	c.winner, c.evidence, r.runs = nil, nil, c.vacancies
	trials := make([][]*run, len(c.points))
	for i, point := range c.points {
		for _, trial := range point.runs {
			recall(trial)
		}
		trials[i] = slices.Clone(point.runs)
	}
	if len(trials) > 1 && slices.ContainsFunc(slices.Concat(trials...), p.lacks) {
		return
	}
	for _, seed := range p.keptSeeds(c) {
		for i, trial := range p.keptTrials(*r, seed, recall) {
			if trial.Seed != nil {
				trials[i] = append(trials[i], trial)
			}
		}
	}
	best := 0
	for i := range trials {
		if p.meanOnDev(trials[i]) > p.meanOnDev(trials[best]) {
			best = i
		}
	}
	c.winner, c.evidence, r.runs = &c.points[best], slices.Concat(trials...), nil
	for _, trial := range trials[best] {
		test := trial.onTest
		// A trial that replaces a disputed one has a folder that the identity does not name.
		if test.Kernel == trial.Kernel && test.Precision == trial.Precision {
			test.work = trial.work
		}
		r.runs = append(r.runs, test)
	}
}

func (p *Plan) lacks(r *run) bool { return !p.known[r.id].State.HasOutputs() }

func (p *Plan) meanOnDev(trials []*run) float64 {
	scores := make([]float64, len(trials))
	for i, trial := range trials {
		scores[i] = p.known[trial.id].DevScore
	}
	return runlog.MeanOnDev(scores)
}

// keptSeeds lists the seeds on which the experiment has trials and the plan has none. They
// count too, so that a narrower run cannot change the choice.
func (p *Plan) keptSeeds(c *contest) (seeds []uint64) {
	recipe := c.points[0].runs[0].recipe()
	for _, k := range p.known {
		if k.Recipe == recipe && k.System != "" && k.Seed != nil && !slices.ContainsFunc(c.points[0].runs, func(r *run) bool { return seedOf(r.Seed) == *k.Seed }) {
			seeds = append(seeds, *k.Seed)
		}
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// keptTrials returns each point's trial on a seed, or none unless the experiment has all of them finished.
func (p *Plan) keptTrials(r row, seed uint64, recall func(*run)) (kept []*run) {
	t := r.contest.vacancies[0].table
	for _, point := range r.entry.Points {
		trials, err := p.trialsOf(point.For(t.size), r.entry.Name, t, []uint64{seed})
		if err != nil {
			return nil
		}
		if recall(trials[0]); p.lacks(trials[0]) || p.known[trials[0].id].System == "" {
			return nil
		}
		kept = append(kept, trials[0])
	}
	return kept
}

// evidenceFor returns the ids of the trials by which some runs were chosen.
func (p *Plan) evidenceFor(ids []string) (evidence []string) {
	for _, t := range p.tables {
		for _, row := range t.rows {
			if row.contest != nil && slices.ContainsFunc(row.runs, func(r *run) bool { return slices.Contains(ids, r.id) }) {
				for _, trial := range row.contest.evidence {
					evidence = append(evidence, trial.id)
				}
			}
		}
	}
	return evidence
}

// choices returns the runs that fill each row that has a winner, by dataset and system.
func (p *Plan) choices() map[runlog.Place]string {
	ids := map[runlog.Place]string{}
	for _, t := range p.tables {
		for _, row := range t.rows {
			if row.contest != nil && row.contest.winner != nil {
				for _, r := range row.runs {
					ids[runlog.Place{Dataset: t.data.Name, System: row.entry.Name}] += r.id
				}
			}
		}
	}
	return ids
}

// Undecided names the systems, among only if that is not empty, whose runs on test wait for a choice on dev.
func (p *Plan) Undecided(only []string) (systems []string) {
	for _, t := range p.tables {
		for _, row := range t.rows {
			if name := row.entry.Name; row.runs[0].vacant && isAmong(only, name) && !slices.Contains(systems, name) {
				systems = append(systems, name)
			}
		}
	}
	return systems
}

// Decide logs the choices that the trials since [Plan.Save] allow. It names the systems
// that have got a winner, whose runs on test are then pending.
func (p *Plan) Decide(ctx context.Context, log *runlog.Log, how Saving) (systems []string, _ error) {
	if len(p.Undecided(how.Only)) == 0 {
		return nil, nil
	}
	before := p.choices()
	_, err := p.Save(ctx, log, how)
	for at := range p.choices() {
		if before[at] == "" && isAmong(how.Only, at.System) {
			systems = append(systems, at.System)
		}
	}
	slices.Sort(systems)
	return slices.Compact(systems), err
}
