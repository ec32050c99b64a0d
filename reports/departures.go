package reports

import (
	"fmt"
	"slices"
	"strings"
)

// DepartureMark follows the name of a system that is not the one that its paper describes.
const DepartureMark = "¶"

// Marked is a system's name with that mark, if its row has it.
func (t Table) Marked(system string) string {
	if row, _ := t.Row(system); len(row.Departures) > 0 {
		return system + " " + DepartureMark
	}
	return system
}

// DepartureNotes has one note for all the systems that depart in the same way.
func DepartureNotes(rows []Row) []string {
	var notes []string
	systems := map[string][]string{}
	for _, row := range rows {
		how, name := strings.Join(row.Departures, "; "), row.System
		if how == "" {
			continue
		}
		if row.Swept == nil {
			name = row.Family // Its levels share their settings.
		}
		if systems[how] == nil {
			notes = append(notes, how)
		}
		if !slices.Contains(systems[how], name) {
			systems[how] = append(systems[how], name)
		}
	}
	for i, how := range notes {
		notes[i] = fmt.Sprintf("%s Unlike the paper, in %s: %s.", DepartureMark, strings.Join(systems[how], ", "), how)
	}
	return notes
}

// Marks explains the signs and labels that stand beside the table's rows.
func (t Table) Marks() []string { return marks(t.Rows) }

// Marks explains the signs in the row's [Row.Label].
func (r Row) Marks() []string {
	signs := strings.Fields(strings.TrimPrefix(r.Label(), r.System))
	return Filter(marks([]Row{r}), func(note string) bool { return slices.Contains(signs, strings.Fields(note)[0]) })
}
