package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// An opening is what the first screen says of the task.
type opening struct {
	Tasks []string
	// System is the row of the first table that its example shows. It is empty if none has a result.
	System string
}

var tasks = map[corpus.Task]string{
	corpus.Describe: "Each system gets a record of facts, and a reference sentence about something else. It must state the facts in the reference's style.",
	corpus.Rewrite:  "Each system gets a sentence, and must rewrite it while keeping its meaning. A level, where there is one, says in what way.",
}

func (r Report) opening() (o opening) {
	for _, t := range r.Tables {
		if !slices.Contains(o.Tasks, tasks[t.Task]) {
			o.Tasks = append(o.Tasks, tasks[t.Task])
		}
	}
	// The system that the first claim is about, or else the last that has a result.
	for _, row := range r.Tables[0].Distinct() {
		if row.Shown() == nil {
			continue
		}
		if o.System = row.System; len(r.Claims) > 0 && len(r.Claims[0].Trials) > 0 && r.Claims[0].Trials[0].Tests[0].Better == row.System {
			break
		}
	}
	return o
}

// leaders says which system has the best of each column of content or style.
func (t table) leaders() (leaders []term) {
	for _, c := range t.ColumnsOf(experiments.Content, experiments.Style) {
		var names []string
		var score string
		for _, row := range t.Rows {
			if cell := row.Cells[c]; cell.Best {
				names, score = append(names, row.System), cell.Decimals.Text(cell.Mean)
			}
		}
		if len(names) > 2 {
			names = []string{fmt.Sprintf("%d systems", len(names))}
		}
		if names != nil {
			leaders = append(leaders, term{fmt.Sprintf("%s %s (%s)", t.Columns[c].Title, score, strings.Join(names, " and ")), t.Columns[c].Summary})
		}
	}
	return leaders
}
