package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
)

// A sweep is one setting of one family of systems.
type sweep struct {
	family, key string
	values      []string // in the spec's order
	// lines has an item for each combination of the family's other swept settings.
	lines []sweepLine
}

type sweepLine struct {
	name  string
	stops []sweepStop
}

// A sweepStop is a row, with the index of its value of the swept setting.
type sweepStop struct{ row, value int }

// sweeps plots each score against each swept setting.
func (t Table) sweeps() []gallery {
	var sweeps []*sweep
	for i, row := range t.Rows {
		for _, setting := range row.Swept {
			at := slices.IndexFunc(sweeps, func(s *sweep) bool { return s.family == row.Family && s.key == setting.Key })
			if at < 0 {
				at, sweeps = len(sweeps), append(sweeps, &sweep{family: row.Family, key: setting.Key})
			}
			sweeps[at].add(i, row.Swept)
		}
	}
	galleries := make([]gallery, len(sweeps))
	for i, s := range sweeps {
		g := gallery{Title: fmt.Sprintf("Sweep of %s in %s", s.key, s.family), Caption: "Bars are ± one sd over seeds.", Open: true}
		if len(s.lines) > 1 {
			g.Caption += " Each line holds the other swept settings fixed, and has the mark of its first system."
		}
		for c := range t.Columns {
			g.Plots = append(g.Plots, s.plot(t, c))
		}
		galleries[i] = g
	}
	return galleries
}

func (s *sweep) add(row int, settings []experiments.Setting) {
	name, stop := s.family, sweepStop{row: row}
	for _, setting := range settings {
		value := strings.Trim(string(setting.Value), `"`)
		if setting.Key != s.key {
			name += fmt.Sprintf(" %s=%s", setting.Key, value)
		} else if stop.value = slices.Index(s.values, value); stop.value < 0 {
			stop.value, s.values = len(s.values), append(s.values, value)
		}
	}
	at := slices.IndexFunc(s.lines, func(l sweepLine) bool { return l.name == name })
	if at < 0 {
		at, s.lines = len(s.lines), append(s.lines, sweepLine{name: name})
	}
	s.lines[at].stops = append(s.lines[at].stops, stop)
}

func (s *sweep) plot(t Table, column int) *plot {
	p := newPlot(heading(t.Columns[column]), axis{name: s.key, categories: s.values})
	for _, line := range s.lines {
		l := lookOf(line.stops[0].row)
		var means []point
		for _, stop := range line.stops {
			if cell := t.Rows[stop.row].Cells[column]; cell.N > 0 {
				where := at(float64(stop.value), cell.Mean)
				p.whisker(line.name, l, where, 0, cell.SD)
				means = append(means, where)
			}
		}
		if len(means) > 0 {
			p.line(line.name, l, "solid", means)
		}
	}
	return p
}
