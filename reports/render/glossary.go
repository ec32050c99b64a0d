package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
)

// A term is a word of the page, with what it means.
type term struct{ Name, Meaning string }

// A sheet is a grid on the page. Its Title goes with it when it is copied.
type sheet struct {
	reports.Grid
	Title string
	// Terms explains its columns, and Hints has what the pointer is told of those and of its rows.
	Terms []term
	Hints map[string]string
	// Marks explains the signs beside its rows.
	Marks []string
}

// headings explains those that are not scores.
var headings = map[string]string{
	reports.BoundsHeader: "The first system's score less the second's, and the range that the verdict is read from.",
	"Published change":   "The same change between the authors' figures.",
	"Margin":             "The least gain that would matter.",
	"Seed error":         "The standard error that comes from training with other random seeds.",
	"Sampling error":     "The standard error that comes from having only these test instances.",
	"Trend of each":      "How far each system's score may move with three times the training.",
	"Dev score":          "The mean over seeds of the scores on the dev split, which is apart from the test split.",
	"Updates":            "The training steps that a run was given.",
	"Chosen at, by seed": "The step whose model was kept, since it did best on the dev split.",
	"Dev score, by seed": "What that model scored there, from 0 to 100.",
	"Wins, ties, losses": "The test instances on which the first system came out above, level and below.",
	"Sign test p":        "The chance of so uneven a split of wins and losses between equal systems.",
}

func newSheet(g reports.Grid, title ...string) sheet {
	s := sheet{Grid: g, Title: strings.Join(title, ": "), Hints: map[string]string{}}
	for _, heading := range g.Header {
		s.explain(heading, headings[heading])
	}
	return s
}

func (s *sheet) explain(heading, meaning string) {
	if meaning != "" {
		s.Terms, s.Hints[heading] = append(s.Terms, term{heading, meaning}), meaning
	}
}

// terms explains those of some columns that have a summary.
func (t table) terms(columns ...int) (terms []term) {
	for _, c := range columns {
		if column := t.Columns[c]; column.Summary != "" {
			terms = append(terms, term{reports.Heading(column), column.Summary})
		}
	}
	return terms
}

func (t table) scores() sheet {
	s := newSheet(t.Scores(), t.Title)
	s.Marks = t.Marks()
	for _, c := range t.Columns {
		s.explain(reports.Heading(c), c.Summary)
	}
	for _, row := range t.Rows {
		s.Hints[row.Label()] = about(t.Table, row.Row)
	}
	return s
}

// about says what a row's method does, or else how the row differs from the first that has that method.
func about(t reports.Table, r reports.Row) string {
	first := t.Rows[slices.IndexFunc(t.Rows, func(other reports.Row) bool { return other.Runs[0].Method == r.Runs[0].Method })]
	var changes []string
	for _, key := range reports.Differences([]reports.Row{first, r}) {
		changes = append(changes, fmt.Sprintf("%s = %.60s", strings.Trim(key, "()"), cmp.Or(r.Settings()[key], reports.None)))
	}
	if changes == nil {
		return r.Summary
	}
	return fmt.Sprintf("As %s, but with %s.", first.System, strings.Join(changes, ", "))
}

// systemTerms explains each system once.
func systemTerms(tables []reports.Table) (terms []term) {
	for _, t := range tables {
		for _, row := range t.Distinct() {
			if meaning := about(t, row); meaning != "" && !slices.ContainsFunc(terms, func(t term) bool { return t.Name == row.System }) {
				terms = append(terms, term{row.System, meaning})
			}
		}
	}
	return terms
}
