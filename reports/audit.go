package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ProbesNote explains [Table.Probes].
const ProbesNote = "Each probe damages as many of this dataset's human test sentences as its brackets say, in words that no judge was taught. " +
	"A cell is the percentage of them whose damaged copy got a worse score. It is in bold from 90 up (starred in plain text); " +
	"a low one shows damage that the score is blind to."

// Probes lays out how each score answers to damaged sentences. It has no lines if the log has no such audit.
func (t Table) Probes() Grid {
	g := Grid{Header: []string{"Damage noticed, %"}, TextWidths: []int{LabelWidth}}
	var all []runlog.Probed
	for _, judge := range t.Judges {
		all = append(all, judge.Probes...)
	}
	columns := Filter(t.Columns, func(c runlog.Column) bool {
		return slices.ContainsFunc(all, func(p runlog.Probed) bool { return p.Score == c.Name })
	})
	for _, c := range columns {
		g.Header = append(g.Header, c.Title)
	}
	for i, first := range all {
		if slices.IndexFunc(all, func(p runlog.Probed) bool { return p.Probe == first.Probe }) < i {
			continue
		}
		fields := Plain(fmt.Sprintf("%s (%d)", first.Probe, first.Pairs))
		for _, c := range columns {
			field := Field{Text: None}
			if at := slices.IndexFunc(all, func(p runlog.Probed) bool { return p.Probe == first.Probe && p.Score == c.Name }); at >= 0 {
				share := 100 * all[at].Noticed / all[at].Pairs
				field = Field{Text: strconv.Itoa(share), Best: share >= 90}
			}
			fields = append(fields, field)
		}
		g.AddFields(fields)
	}
	return g
}

// Audits states what each judge has measured of its accuracy on the test split, or of its agreement with people.
func (t Table) Audits() []string {
	var audits []string
	for _, judge := range t.Judges {
		var checks []string
		for _, check := range judge.Audit {
			checks = append(checks, fmt.Sprintf("%s %.1f", check.Name, check.Value))
		}
		if len(checks) > 0 {
			audits = append(audits, fmt.Sprintf("Judge %s: %s.", judge.Metric, strings.Join(checks, "; ")))
		}
	}
	return audits
}

// lacking says once for each metric why it could not be had.
func lacking(rows []runlog.Row) (lines []string) {
	var told []string
	for _, row := range rows {
		for _, run := range row.Runs {
			for _, lack := range run.Lacks {
				if !slices.Contains(told, lack.Metric) {
					told, lines = append(told, lack.Metric), append(lines, lack.Metric+" is "+unavailable+": "+strings.ReplaceAll(lack.Cause, "\n", ". "))
				}
			}
		}
	}
	return lines
}
