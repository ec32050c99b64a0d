package reports

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// usageNotes says what each finished run has asked of a model's server, and with which prompt.
func (t Table) usageNotes() (notes []string) {
	var rows []runlog.Row
	for _, row := range t.Distinct() {
		rows = append(append(rows, row.Row), row.Points...)
	}
	for _, row := range rows {
		for _, run := range row.Runs {
			name := row.System
			if run.Seed != nil {
				name += fmt.Sprint(" seed ", *run.Seed)
			}
			if run.Usage != nil {
				notes = append(notes, name+": "+UsageText(*run.Usage))
			}
		}
	}
	for _, prompt := range t.systemsBy(func(r *runlog.Run) string {
		if r.Usage == nil {
			return ""
		}
		return strconv.Quote(r.Usage.Prompt)
	}) {
		notes = append(notes, "Prompt "+prompt+".")
	}
	return notes
}

// UsageText puts some calls in words.
func UsageText(u experiments.Usage) string {
	text := fmt.Sprintf("%d calls to %q took %s in all, with %d tokens in and %d out.",
		u.Calls, strings.Join(u.Models, ", "), u.Time.Round(time.Second/10), u.InputTokens, u.OutputTokens)
	count := func(what string, n int) {
		if n > 0 {
			text += fmt.Sprintf(" %s: %d.", what, n)
		}
	}
	count("Tokens of reasoning", u.ReasoningTokens)
	count("Empty replies", u.Empty)
	count("Cut off", u.CutOff)
	count("Refused", u.Refused)
	count("Unanswered, and scored as a copy of the input sentence", u.Unanswered)
	return text
}
