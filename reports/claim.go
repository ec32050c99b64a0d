package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ClaimsNote explains the verdicts.
const ClaimsNote = "A claim is supported if all its comparisons favour it, and contradicted if any goes against it. " +
	"It has no effect if some comparison's bounds hold zero, and exclude the gain that would matter: its margin, which by default is the published change. " +
	"Changes are in the score's own units. Their bounds allow for the seeds, the test set, and what the dev curves say that training three times as long might change, which the page calls a system's trend. " +
	"Each of those three verdicts is wrong at most 5% of the time, even if seeds are added until it appears."

// BoundsHeader heads the change of a [Test].
const BoundsHeader = "Change [bounds]"

// A Claim is one of a spec's claims, tried on each dataset that reports its scores.
type Claim struct {
	Says   string
	Trials []Trial
	// Untried says why there are no trials, if there are none.
	Untried string
}

// A Trial is a claim's tests on one dataset. It has at least one.
type Trial struct {
	Dataset, Title string
	Generated      bool
	Tests          []*Test
}

// A Test asks whether one system beats another on one score.
type Test struct {
	Better, Than string
	Column       runlog.Column
	// Change is from Than to Better. Low and High are the bounds from which the verdict is read.
	Change
	Verdict statistics.Verdict
	// Published is the same change between the published figures, if there are any.
	Published *float64

	question statistics.Question
	rows     [2]Row
	doubt    string
}

func newClaim(claim spec.Claim, tables []Table) Claim {
	c := Claim{Says: claim.Says}
	tables = Filter(tables, func(t Table) bool { return claim.IsAbout(t.Dataset) })
	var all []*Test
	for _, t := range tables {
		trial := Trial{Dataset: t.Dataset, Title: t.Title, Generated: t.Generated}
		for _, better := range claim.Better {
			for _, than := range claim.Than {
				for i, column := range t.Columns {
					if slices.Contains(claim.Metrics, column.Name) {
						trial.Tests = append(trial.Tests, t.test(better, than, i, claim.Margins[column.Name]))
					}
				}
			}
		}
		if len(trial.Tests) > 0 {
			c.Trials, all = append(c.Trials, trial), append(all, trial.Tests...)
		}
	}
	// Those not measured yet count too, so that no verdict is lost as runs finish.
	for _, test := range all {
		test.question.Same = claim.Same
		test.decide(len(all))
	}
	switch {
	case len(tables) == 0:
		c.Untried = "it is about " + strings.Join(claim.Datasets, " and ") + ", which this experiment does not run"
	case len(all) == 0:
		c.Untried = "no table that it is about has " + strings.Join(claim.Metrics, " or ")
	}
	return c
}

func (t Table) test(better, than string, column int, margin float64) *Test {
	test := &Test{Better: better, Than: than, Column: t.Columns[column], Verdict: statistics.Inconclusive}
	for i, system := range []string{than, better} {
		var ok bool
		if test.rows[i], ok = t.Row(system); !ok {
			test.Change, test.doubt = unmeasured("absent"), system+" is not in the table"
			return test
		}
	}
	from, to := test.rows[0].Cells[column], test.rows[1].Cells[column]
	test.Change = NewChange(from, to)
	test.Decimals = to.Decimals
	test.doubt = cmp.Or(test.rows[1].unsound(), test.rows[0].unsound(), test.lack())
	if from.Published != nil && to.Published != nil {
		test.Published = new(to.Published.Mean - from.Published.Mean)
		margin = cmp.Or(margin, max(Merit(test.Column, *test.Published), 0))
	}
	test.question = statistics.Question{Than: from.Estimate, Better: to.Estimate, LowerIsBetter: test.Column.LowerIsBetter, Margin: margin}
	return test
}

func (t *Test) lack() string {
	if t.Lack == None {
		return t.Column.Name + " does not apply to a system that was asked for no level"
	}
	return t.Lack
}

func (t *Test) decide(among int) {
	if t.question.Among = among; t.Lack != "" {
		return
	}
	answer := t.question.Answer()
	if t.Low, t.High = answer.Low, answer.High; t.doubt == "" {
		t.Verdict = answer.Verdict
	}
}

// Margin is the least gain that would matter, or 0 if none is known.
func (t *Test) Margin() float64 { return t.question.Margin }

// PublishedText is the published change, if there is one.
func (t *Test) PublishedText() string {
	if t.Published == nil {
		return ""
	}
	return t.Decimals.signed(*t.Published)
}

func (t *Test) String() string {
	return fmt.Sprintf("%s against %s, %s", t.Better, t.Than, Heading(t.Column))
}

func rank(v statistics.Verdict) int { return slices.Index(statistics.Verdicts, v) }

// Weakest returns the test that gives the trial its verdict.
func (t Trial) Weakest() *Test {
	return slices.MinFunc(t.Tests, func(a, b *Test) int {
		return cmp.Or(rank(a.Verdict)-rank(b.Verdict), cmp.Compare(Merit(a.Column, a.Change.Change), Merit(b.Column, b.Change.Change)))
	})
}

// Tally says how many tests support the claim.
func (t Trial) Tally() string {
	return fmt.Sprintf("%d of %d hold", len(Filter(t.Tests, func(test *Test) bool { return test.Verdict == statistics.Supported })), len(t.Tests))
}

// Verdict is the worst over the datasets.
func (c Claim) Verdict() statistics.Verdict {
	if len(c.Trials) == 0 {
		return statistics.Inconclusive
	}
	return slices.MinFunc(c.Trials, func(a, b Trial) int { return rank(a.Weakest().Verdict) - rank(b.Weakest().Verdict) }).Weakest().Verdict
}

// Exceptions names the datasets on which the verdict is another, if there are any.
func (c Claim) Exceptions() string {
	var others []string
	for _, trial := range c.Trials {
		if verdict := trial.Weakest().Verdict; verdict != c.Verdict() {
			others = append(others, string(verdict)+" on "+trial.Dataset)
		}
	}
	return strings.Join(others, "; ")
}

// Evidence lays out all of a claim's tests.
func (c Claim) Evidence() Grid {
	g := Grid{
		Header:     []string{"Comparison", "Verdict", BoundsHeader, "Published change", "Margin", "Seed error", "Sampling error", "Trend of each"},
		TextWidths: []int{LabelWidth, LabelWidth},
	}
	for _, trial := range c.Trials {
		g.Lines = append(g.Lines, g.opening(trial.Title))
		for _, test := range trial.Tests {
			fields := []Field{{Text: test.String()}, {Text: string(test.Verdict), Aside: test.doubt}}
			g.AddFields(fields, Plain(test.Text(), test.PublishedText()), Plain(test.parts()...))
		}
	}
	return g
}

// parts returns what the verdict rests on: the margin, the two errors, and how each system's score may yet move.
func (t *Test) parts() []string {
	if t.Lack != "" {
		return make([]string, 4)
	}
	d, q := t.Decimals, t.question
	trend := func(r statistics.Rise) string {
		switch {
		case r == statistics.Rise{}:
			return "no curve"
		case r.IsEitherWay():
			return "±" + d.Text(r.Mean)
		}
		return d.signed(r.Mean)
	}
	margin := None
	if q.Margin > 0 {
		margin = d.Text(q.Margin)
	}
	return []string{margin, d.Text(t.SeedError), d.Text(t.SamplingError), trend(q.Better.Rise) + ", " + trend(q.Than.Rise)}
}

// A Count is the number of claims with a verdict.
type Count struct {
	Verdict statistics.Verdict
	Claims  int
}

// Counts sums up the claims, the best verdict first.
func (r Report) Counts() (counts []Count) {
	for _, verdict := range slices.Backward(statistics.Verdicts) {
		counts = append(counts, Count{verdict, len(Filter(r.Claims, func(c Claim) bool { return c.Verdict() == verdict }))})
	}
	return counts
}
