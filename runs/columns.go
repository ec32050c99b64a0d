package runs

import (
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// addScores adds the scores that some runs of a table lack. Each is finished, or has a step.
func (b *builder) addScores(t *table, all []*run) {
	judges := make([]string, len(t.columns))
	for i, c := range t.columns {
		judges[i] = b.judgeOf(c, all)
	}
	for _, r := range all {
		for i, c := range t.columns {
			stored := b.scoresOf(r, c)
			// A run that has another judge's score is not left behind, even if it is not chosen.
			if r.has(c) && (b.isChosen(r) || len(stored) > 0) && !slices.ContainsFunc(stored, func(s runlog.StoredScore) bool { return s.Signature == judges[i] }) {
				b.addScore(r, c.Metric, len(stored) > 0)
			}
		}
	}
}

// judgeOf returns the signature of a judge that has scored all of some runs, or else of
// the one among their judges that was at hand most recently.
func (b *builder) judgeOf(c spec.Column, all []*run) string {
	var latest runlog.StoredScore
	counts, wanted := map[string]int{}, 0
	for _, r := range all {
		stored := b.scoresOf(r, c)
		if r.has(c) && (b.isChosen(r) || len(stored) > 0) {
			wanted++
		}
		for _, s := range stored {
			if counts[s.Signature]++; s.Turn > latest.Turn || latest.Signature == "" {
				latest = s
			}
		}
	}
	for signature, n := range counts {
		if n == wanted {
			return signature
		}
	}
	return latest.Signature
}

func (r *run) has(c spec.Column) bool { return !c.NeedsControl(r.table.data.Info) || r.Control != "" }

func (r *run) scoring(m experiments.Metric) runlog.Scoring {
	return runlog.Scoring{Run: r.id, Metric: m.Name, Version: m.Version}
}

func (b *builder) scoresOf(r *run, c spec.Column) []runlog.StoredScore {
	return slices.DeleteFunc(slices.Clone(b.stored.Scores[r.scoring(c.Metric)]), func(s runlog.StoredScore) bool { return s.Name != c.Name || !r.has(c) })
}

func (b *builder) addScore(r *run, metric experiments.Metric, again bool) {
	key := r.id + "." + metric.Name
	if b.steps[key] != nil {
		return
	}
	prepare, judge := b.addJudge(metric, r.table)
	action := scoreAction{r.scoring(metric), r, judge, b.dirOf(r), again}
	t := &Step{Kind: ScoreRun, Label: r.label() + ": " + metric.Name, Dir: action.dir, Run: r.id, Needs: []*Step{prepare}, Action: action}
	if running := b.steps[r.id]; running != nil {
		t.Needs = append(t.Needs, running)
	}
	t.Time = b.plan.probes.judges[judge.kept].score
	b.add(key, t, place{phase: scoresPhase})
}

// Owed leaves out the scorings whose metric has been found unavailable, and the judges that only they need.
func Owed(steps []*Step, stored runlog.Inventory) []*Step {
	owed := slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool {
		a, ok := step.Action.(scoreAction)
		return ok && stored.Lacks[a.scoring]
	})
	return slices.DeleteFunc(slices.Clone(owed), func(step *Step) bool {
		return step.Kind == PrepareJudge && !slices.ContainsFunc(owed, func(other *Step) bool { return slices.Contains(other.Needs, step) })
	})
}

// Rescorings picks the steps that have a run scored by its column's new judge. They are
// found only once that judge has been prepared, and has turned out not to be the old one.
func Rescorings(steps []*Step) (picked []*Step) {
	for _, step := range steps {
		if a, ok := step.Action.(scoreAction); ok && a.again {
			if picked = append(picked, step); !slices.Contains(picked, step.Needs[0]) {
				picked = append(picked, step.Needs[0])
			}
		}
	}
	return picked
}
