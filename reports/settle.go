package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
)

// SettleNote says how to run the seeds that a claim asks for.
const SettleNote = `To run just the seeds that these claims ask for, repeat "ctrltext run" with --settle.`

func (r Row) isRandom() bool { return len(r.Runs) > 0 && r.Runs[0].Seed != nil }

func (t Trial) open() []*Test {
	if t.Weakest().Verdict != statistics.Inconclusive {
		return nil
	}
	return Filter(t.Tests, func(test *Test) bool { return test.Verdict == statistics.Inconclusive })
}

// seedsToSettle returns the fewest seeds for each random system at which the trial would get a
// firm verdict, were its figures to stay. It is 0 if none would do. It may put a question in another way first.
func (t Trial) seedsToSettle(recast func(statistics.Question) statistics.Question) int {
	if t.open() == nil {
		return 0
	}
	var futures []func(int) statistics.Answer
	for _, test := range t.Tests {
		if test.doubt != "" {
			return 0
		}
		futures = append(futures, recast(test.question).Foresee())
	}
	for seeds := 2; seeds <= statistics.MostSeeds; seeds++ {
		worst := statistics.Supported
		for _, future := range futures {
			worst = statistics.Verdicts[min(rank(worst), rank(future(seeds).Verdict))]
		}
		if worst != statistics.Inconclusive {
			return seeds
		}
	}
	return 0
}

// short returns the random rows of the open tests that have too few seeds, and how many each needs.
func (t Trial) short() (rows []Row, seeds int) {
	seeds = t.seedsToSettle(func(q statistics.Question) statistics.Question { return q })
	for _, test := range t.open() {
		if test.doubt != "" && slices.ContainsFunc(test.rows[:], Row.hasOneSeed) {
			seeds = statistics.UsualSeeds // One tells nothing of their spread.
		}
	}
	for _, test := range t.open() {
		for _, row := range test.rows {
			if row.isRandom() && len(row.Runs) < seeds && !slices.ContainsFunc(rows, func(r Row) bool { return r.System == row.System }) {
				rows = append(rows, row)
			}
		}
	}
	return rows, seeds
}

// MoreSeeds is the most seeds that any system needs to add, for the trial to get a firm verdict. It is 0 if none would help.
func (t Trial) MoreSeeds() (more int) {
	rows, seeds := t.short()
	for _, row := range rows {
		more = max(more, seeds-len(row.Runs))
	}
	return more
}

// Reason says why the trial is inconclusive, if it is, and what would settle it.
func (t Trial) Reason() string {
	open := t.open()
	if i := slices.IndexFunc(open, func(test *Test) bool { return test.doubt != "" }); i >= 0 {
		return open[i].doubt
	}
	levelled := func(q statistics.Question) statistics.Question {
		q.Than.Rise, q.Better.Rise = statistics.Rise{}, statistics.Rise{}
		return q
	}
	switch more := t.MoreSeeds(); {
	case open == nil:
		return ""
	case more == 1:
		return "about 1 more seed would settle it"
	case more > 1:
		return fmt.Sprintf("about %d more seeds would settle it", more)
	case t.seedsToSettle(levelled) > 0:
		return "longer training could change it; raise the budget of all its systems"
	}
	reason := "it needs more test instances"
	if !slices.ContainsFunc(open, (*Test).isLimitedByTestSet) {
		reason = fmt.Sprintf("even %d seeds would not settle it", statistics.MostSeeds)
	}
	if slices.ContainsFunc(open, func(test *Test) bool { return test.Margin() == 0 }) {
		reason += `, and with no margin it cannot be "no effect"`
	}
	return reason
}

// isLimitedByTestSet says whether, with the most seeds, the larger error would be the test set's.
func (t *Test) isLimitedByTestSet() bool {
	return t.SamplingError >= t.SeedError*math.Sqrt(float64(max(len(t.rows[0].Runs), len(t.rows[1].Runs)))/statistics.MostSeeds)
}

// Unsettled returns the seeds that the open claims ask of each row, those that it has included.
func (r Report) Unsettled() (all []spec.Seeding) {
	for _, c := range r.Claims {
		for _, trial := range c.Trials {
			rows, seeds := trial.short()
			for _, row := range rows {
				s := spec.Seeding{Dataset: trial.Dataset, System: row.System}
				for _, run := range row.Runs {
					s.Seeds = append(s.Seeds, *run.Seed)
				}
				for seed := uint64(1); len(s.Seeds) < seeds; seed++ {
					if !slices.Contains(s.Seeds, seed) {
						s.Seeds = append(s.Seeds, seed)
					}
				}
				all = append(all, s)
			}
		}
	}
	return all
}

// Begun returns the seeds that were added to each row beyond the spec's, if any of them is unfinished.
func (r Report) Begun(specSeeds []uint64) (all []spec.Seeding) {
	for _, t := range r.Tables {
		for _, row := range t.Rows {
			more, unfinished := spec.Seeding{Dataset: t.Dataset, System: row.System}, false
			for _, run := range row.Runs {
				if run.Seed != nil && !slices.Contains(specSeeds, *run.Seed) {
					more.Seeds, unfinished = append(more.Seeds, *run.Seed), unfinished || !row.IsScored(run)
				}
			}
			if unfinished {
				all = append(all, more)
			}
		}
	}
	return all
}
