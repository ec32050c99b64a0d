package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
)

// WriteBrief writes the tables and the verdicts for a terminal, with no more than it takes to read them rightly.
func (r Report) WriteBrief(w io.Writer) error {
	var out terminal
	out.heading(1, r.Title)
	r.writeProgress(&out)
	for _, t := range r.Tables {
		out.heading(2, t.Title)
		writeGrids(&out, t.Scores(), t.Selection())
		out.print(t.Failures...)
		out.print(t.Origins()...)
	}
	out.print("", "Mean±sd over seeds. ↑ or ↓ is better, and * is the best.")
	out.print(r.Marks...)
	if len(r.Caveats) > 0 {
		var topics []string
		for _, c := range r.Caveats {
			topics = append(topics, c.Topic)
		}
		out.print("The report has caveats on them: " + strings.Join(topics, "; ") + ".")
	}
	if len(r.Claims) > 0 {
		g := reports.Grid{Header: []string{"Claim", "Verdict"}, TextWidths: []int{70, 28}}
		for _, c := range r.Claims {
			g.AddFields(reports.Plain(c.Says), []reports.Field{{Text: string(c.Verdict()), Aside: cmp.Or(c.Untried, c.Exceptions())}})
		}
		out.print("")
		if out.grid(g); len(r.Unsettled()) > 0 {
			out.print(reports.SettleNote)
		}
	}
	out.print("", fmt.Sprintf(`"ctrltext report %s" has the evidence, and all the rest.`, r.Name))
	return out.flush(w)
}
