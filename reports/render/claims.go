package render

import (
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
)

// writeClaims lays out each claim on each dataset, with the test that decides it.
func (r Report) writeClaims(d document) {
	if len(r.Claims) == 0 {
		return
	}
	g := reports.Grid{Header: []string{"Claim", "Verdict", "Weakest comparison", reports.BoundsHeader}, TextWidths: []int{22, 24, 23}}
	for _, claim := range r.Claims {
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
	if d.print(reports.ClaimsNote); len(r.Unsettled()) > 0 {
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
	Generated bool               `json:"generated_data,omitempty"`
}

func (r Report) verdictRecords() (records []verdictRecord) {
	for _, claim := range r.Claims {
		if len(claim.Trials) == 0 {
			records = append(records, verdictRecord{Claim: claim.Says, Verdict: statistics.Inconclusive, Reason: claim.Untried})
		}
		for _, trial := range claim.Trials {
			test := trial.Weakest()
			v := verdictRecord{
				Claim: claim.Says, Dataset: trial.Dataset, Verdict: test.Verdict, Reason: trial.Reason(), MoreSeeds: trial.MoreSeeds(),
				Better: test.Better, Than: test.Than, Metric: test.Column.Name, Published: test.Published, Generated: trial.Generated,
			}
			if test.Lack == "" {
				v.Change, v.Low, v.High = &test.Change.Change, &test.Low, &test.High
			}
			if test.Margin() > 0 {
				v.Margin = new(test.Margin())
			}
			records = append(records, v)
		}
	}
	return records
}

func verdictLines(records []verdictRecord) [][]string {
	lines := [][]string{{"claim", "dataset", "verdict", "reason", "more_seeds", "better", "than", "metric", "change", "low", "high", "margin", "published_change", "generated_data"}}
	for _, r := range records {
		line := csvTexts(r.Claim, r.Dataset, string(r.Verdict), r.Reason, strconv.Itoa(r.MoreSeeds), r.Better, r.Than, r.Metric)
		lines = append(lines, append(line, csvNumber(r.Change), csvNumber(r.Low), csvNumber(r.High), csvNumber(r.Margin), csvNumber(r.Published), strconv.FormatBool(r.Generated)))
	}
	return lines
}
