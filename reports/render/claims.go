package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
)

// Claims is the part of a report that gives its verdicts.
type Claims struct{ reports.Report }

// WriteText writes them for a terminal.
func (c Claims) WriteText(w io.Writer) error { return c.alone(w, new(terminal)) }

// WriteMarkdown writes them as one of GitHub's tables.
func (c Claims) WriteMarkdown(w io.Writer) error { return c.alone(w, new(markdown)) }

// WriteLaTeX writes them as an article.
func (c Claims) WriteLaTeX(w io.Writer) error { return c.alone(w, new(latex)) }

func (c Claims) alone(w io.Writer, d document) error {
	d.heading(1, c.Title)
	c.write(d)
	return d.flush(w)
}

// write lays out each claim on each dataset, with the test that decides it.
func (c Claims) write(d document) {
	if len(c.Claims) == 0 {
		return
	}
	g := reports.Grid{Header: []string{"Claim", "Verdict", "Weakest comparison", reports.BoundsHeader}, TextWidths: []int{22, 24, 23}}
	for _, claim := range c.Claims {
		if len(claim.Trials) == 0 {
			g.AddFields([]reports.Field{{Text: claim.Says}, {Text: string(statistics.Inconclusive), Aside: claim.Untried}})
		}
		says := claim.Says
		for _, trial := range claim.Trials {
			test := trial.Weakest()
			change := reports.Field{Text: test.Text()}
			if test.Published != nil {
				change.Aside = reports.PublishedLabel + " " + test.PublishedText()
			}
			g.AddFields([]reports.Field{
				{Text: says},
				{Text: trial.Title + ": " + string(test.Verdict), Aside: strings.TrimSuffix(trial.Tally()+"; "+trial.Reason(), "; ")},
				{Text: test.String()},
				change,
			})
			says = ""
		}
	}
	d.heading(2, "Claims")
	d.grid(g)
	if d.print(reports.ClaimsNote); len(c.Unsettled()) > 0 {
		d.print(reports.SettleNote)
	}
}

// A verdictRecord is a claim on one dataset, with its weakest comparison, for other programs to read.
type verdictRecord struct {
	Claim     string             `json:"claim"`
	Dataset   string             `json:"dataset"`
	Verdict   statistics.Verdict `json:"verdict"`
	Reason    string             `json:"reason,omitempty"`
	MoreSeeds int                `json:"more_seeds,omitempty"`
	Better    string             `json:"better,omitempty"`
	Than      string             `json:"than,omitempty"`
	Metric    string             `json:"metric,omitempty"`
	Change    *float64           `json:"change,omitempty"`
	Low       *float64           `json:"low,omitempty"`
	High      *float64           `json:"high,omitempty"`
	Margin    *float64           `json:"margin,omitempty"`
	Published *float64           `json:"published_change,omitempty"`
}

func (c Claims) records() []verdictRecord {
	records := []verdictRecord{}
	for _, claim := range c.Claims {
		if len(claim.Trials) == 0 {
			records = append(records, verdictRecord{Claim: claim.Says, Verdict: statistics.Inconclusive, Reason: claim.Untried})
		}
		for _, trial := range claim.Trials {
			test := trial.Weakest()
			r := verdictRecord{
				Claim: claim.Says, Dataset: trial.Dataset, Verdict: test.Verdict, Reason: trial.Reason(), MoreSeeds: trial.MoreSeeds(),
				Better: test.Better, Than: test.Than, Metric: test.Column.Name, Published: test.Published,
			}
			if test.Lack == "" {
				r.Change, r.Low, r.High = &test.Change.Change, &test.Low, &test.High
			}
			if test.Margin() > 0 {
				r.Margin = new(test.Margin())
			}
			records = append(records, r)
		}
	}
	return records
}

// WriteJSON writes an array with an object for each claim on each dataset.
func (c Claims) WriteJSON(w io.Writer) error { return writeJSON(w, c.records()) }

// WriteCSV writes a line for each claim on each dataset.
func (c Claims) WriteCSV(w io.Writer) error {
	lines := [][]string{{"claim", "dataset", "verdict", "reason", "more_seeds", "better", "than", "metric", "change", "low", "high", "margin", "published_change"}}
	for _, r := range c.records() {
		line := []string{r.Claim, r.Dataset, string(r.Verdict), r.Reason, strconv.Itoa(r.MoreSeeds), r.Better, r.Than, r.Metric}
		for i, cell := range line {
			line[i] = format.CellText(cell)
		}
		lines = append(lines, append(line, csvNumber(r.Change), csvNumber(r.Low), csvNumber(r.High), csvNumber(r.Margin), csvNumber(r.Published)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}
