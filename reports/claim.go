package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Verdict is what the results say of a claim.
type Verdict string

// The verdicts.
const (
	Contradicted Verdict = "contradicted"
	Inconclusive Verdict = "inconclusive"
	Supported    Verdict = "supported"
)

// rank orders verdicts from the worst, which a claim takes from its parts.
func (v Verdict) rank() int { return slices.Index([]Verdict{Contradicted, Inconclusive, Supported}, v) }

// ClaimsNote explains the verdicts.
const ClaimsNote = "A claim is supported if all its comparisons favour it at p < 0.05, and contradicted if any goes against it. " +
	"A comparison is inconclusive if a system in it was still learning, has unfinished runs, has only one seed, or has outputs that do not fit their inputs. " +
	"Changes are in the score's own units. Intervals cover both seeds and test instances; p is Holm-corrected within a claim, and intervals are not."

// A Claim is one of a spec's claims, tried on each dataset that reports its scores.
type Claim struct {
	Says   string
	Trials []Trial
}

// A Trial is a claim's tests on one dataset. It has at least one.
type Trial struct {
	Dataset string // its title
	Tests   []*Test
}

// A Test asks whether one system beats another on one score.
type Test struct {
	Better, Than string
	Column       runlog.Column
	// Change is from Than to Better.
	Change
	// Published is the same change between the published figures, if there are any.
	Published string

	doubt string
}

func newClaim(claim spec.Claim, tables []Table) Claim {
	c := Claim{Says: claim.Says}
	var family []*Change
	for _, t := range tables {
		if len(claim.Datasets) > 0 && !slices.Contains(claim.Datasets, t.Dataset) {
			continue
		}
		trial := Trial{Dataset: t.Title}
		for _, better := range claim.Better {
			for _, than := range claim.Than {
				for i, column := range t.Columns {
					if slices.Contains(claim.Metrics, column.Name) {
						test := t.test(better, than, i)
						trial.Tests, family = append(trial.Tests, test), append(family, &test.Change)
					}
				}
			}
		}
		if len(trial.Tests) > 0 {
			c.Trials = append(c.Trials, trial)
		}
	}
	Correct(family)
	return c
}

func (t Table) test(better, than string, column int) *Test {
	test := &Test{Better: better, Than: than, Column: t.Columns[column]}
	var rows [2]Row
	for i, system := range []string{than, better} {
		var ok bool
		if rows[i], ok = t.Row(system); !ok {
			test.Change, test.doubt = unmeasured("absent"), system+" is not in the table"
			return test
		}
	}
	from, to := rows[0].Cells[column], rows[1].Cells[column]
	test.Change = NewChange(from, to)
	test.doubt = cmp.Or(rows[1].Doubt(), rows[0].Doubt(), test.Lack)
	if from.Published != nil && to.Published != nil {
		test.Published = to.Decimals.signed(to.Published.Mean - from.Published.Mean)
	}
	return test
}

// Verdict is the test's own.
func (t *Test) Verdict() Verdict {
	switch {
	case t.Reason() != "":
		return Inconclusive
	case t.gain() > 0:
		return Supported
	default:
		return Contradicted
	}
}

// Reason says why the test is inconclusive, if it is.
func (t *Test) Reason() string {
	if t.doubt == "" && t.P >= statistics.Level {
		return "within chance"
	}
	return t.doubt
}

func (t *Test) gain() float64 { return Merit(t.Column, t.Change.Change) }

func (t *Test) String() string {
	return fmt.Sprintf("%s against %s, %s", t.Better, t.Than, Heading(t.Column))
}

// Weakest returns the test that gives the trial its verdict.
func (t Trial) Weakest() *Test {
	return slices.MinFunc(t.Tests, func(a, b *Test) int {
		return cmp.Or(cmp.Compare(a.Verdict().rank(), b.Verdict().rank()), cmp.Compare(a.gain(), b.gain()))
	})
}

// Tally says how many tests support the claim.
func (t Trial) Tally() string {
	supporting := 0
	for _, test := range t.Tests {
		if test.Verdict() == Supported {
			supporting++
		}
	}
	return fmt.Sprintf("%d of %d hold", supporting, len(t.Tests))
}

// Verdict is the worst over the datasets.
func (c Claim) Verdict() Verdict {
	if len(c.Trials) == 0 {
		return Inconclusive
	}
	return slices.MinFunc(c.Trials, func(a, b Trial) int {
		return cmp.Compare(a.Weakest().Verdict().rank(), b.Weakest().Verdict().rank())
	}).Weakest().Verdict()
}

// Evidence lays out all of a claim's tests.
func (c Claim) Evidence() Grid {
	g := Grid{
		Header:     slices.Concat([]string{"Comparison", "Verdict", ChangeHeader, "Published change"}, StatisticsHeader),
		TextWidths: []int{LabelWidth, LabelWidth},
	}
	for _, trial := range c.Trials {
		g.Lines = append(g.Lines, g.opening(trial.Dataset))
		for _, test := range trial.Tests {
			g.AddFields([]Field{{Text: test.String()}, {Text: string(test.Verdict()), Aside: test.Reason()}},
				Plain(test.Text(), test.Published), Plain(test.Statistics()...))
		}
	}
	return g
}

// A Count is the number of claims with a verdict.
type Count struct {
	Verdict Verdict
	Claims  int
}

// Counts sums up the claims, the best verdict first.
func (r Report) Counts() []Count {
	counts := []Count{{Verdict: Contradicted}, {Verdict: Inconclusive}, {Verdict: Supported}}
	for _, c := range r.Claims {
		counts[c.Verdict().rank()].Claims++
	}
	slices.Reverse(counts)
	return counts
}
