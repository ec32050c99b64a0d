package reports

import (
	"slices"
	"strings"
)

const untried = "no dataset here reports its scores"

// verdicts lays out each claim on each dataset, with the test that decides it.
func (r Report) verdicts() Grid {
	g := Grid{Header: []string{"Claim", "Verdict", "Weakest comparison", changeHeader}, TextWidths: []int{22, 24, 23}}
	for _, c := range r.Claims {
		if len(c.Trials) == 0 {
			g.addFields([]Field{{Text: c.Says}, {Text: string(Inconclusive), Aside: untried}})
		}
		says := c.Says
		for _, trial := range c.Trials {
			test := trial.Weakest()
			change := Field{Text: test.Text()}
			if test.Lack == "" {
				change.Aside = "p " + pText(test.P)
			}
			g.addFields([]Field{
				{Text: says},
				{Text: trial.Dataset + ": " + string(test.Verdict()), Aside: strings.TrimSuffix(trial.Tally()+"; "+test.Reason(), "; ")},
				{Text: test.String()},
				change,
			})
			says = ""
		}
	}
	return g
}

// Evidence lays out all of a claim's tests.
func (c Claim) Evidence() Grid {
	g := Grid{
		Header:     slices.Concat([]string{"Comparison", "Verdict", changeHeader, "Published change"}, statisticsHeader),
		TextWidths: []int{labelWidth, labelWidth},
	}
	for _, trial := range c.Trials {
		g.Lines = append(g.Lines, g.opening(trial.Dataset))
		for _, test := range trial.Tests {
			g.addFields([]Field{{Text: test.String()}, {Text: string(test.Verdict()), Aside: test.Reason()}},
				plain(test.Text(), test.Published), plain(test.statistics()...))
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
