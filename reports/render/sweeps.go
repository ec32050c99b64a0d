package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
)

// A sweep is one setting of one family of systems, or the levels of all.
type sweep struct {
	family, key string
	values      []string // in the spec's order
	// lines has an item for each family and combination of its other swept settings.
	lines []sweepLine
}

type sweepLine struct {
	name  string
	stops []sweepStop
}

// A sweepStop is a row, with the index of its value of the swept setting.
type sweepStop struct{ row, value int }

// A variation is one way in which a row differs from the rest of its family.
type variation struct{ key, value string }

const levelKey = "level asked for"

// variations lists a row's swept settings, and then its level.
func (r row) variations() []variation {
	var all []variation
	for _, setting := range r.Swept {
		all = append(all, variation{setting.Key, strings.Trim(string(setting.Value), `"`)})
	}
	if r.Control != "" {
		all = append(all, variation{levelKey, string(r.Control)})
	}
	return all
}

func (t table) sweepsOf() []*sweep {
	var sweeps []*sweep
	for i, row := range t.Rows {
		for _, v := range row.variations() {
			family := row.Family
			if v.key == levelKey {
				family = ""
			}
			at := slices.IndexFunc(sweeps, func(s *sweep) bool { return s.family == family && s.key == v.key })
			if at < 0 {
				at, sweeps = len(sweeps), append(sweeps, &sweep{family: family, key: v.key})
			}
			sweeps[at].add(i, row)
		}
	}
	return sweeps
}

func (s *sweep) add(index int, r row) {
	name, stop := r.Family, sweepStop{row: index}
	for _, v := range r.variations() {
		if v.key != s.key {
			name += fmt.Sprintf(" %s=%s", v.key, v.value)
		} else if stop.value = slices.Index(s.values, v.value); stop.value < 0 {
			stop.value, s.values = len(s.values), append(s.values, v.value)
		}
	}
	at := slices.IndexFunc(s.lines, func(l sweepLine) bool { return l.name == name })
	if at < 0 {
		at, s.lines = len(s.lines), append(s.lines, sweepLine{name: name})
	}
	s.lines[at].stops = append(s.lines[at].stops, stop)
}

// gallery plots each score against the swept setting.
func (s *sweep) gallery(t table) gallery {
	g := gallery{Title: fmt.Sprintf("Sweep of %s in %s", s.key, s.family), Caption: "Bars are ± one sd over seeds.", Open: true}
	if s.key == levelKey {
		g.Title, g.Caption = "By "+levelKey, g.Caption+" Each line joins the levels of one system."
	} else if len(s.lines) > 1 {
		g.Caption += " Each line holds the other swept settings fixed, and has the mark of its first system."
	}
	for c := range t.Columns {
		g.Plots = append(g.Plots, s.plot(t, c))
	}
	return g
}

func (s *sweep) plot(t table, column int) *plot {
	p := newPlot(reports.Heading(t.Columns[column]), axis{name: s.key, categories: s.values})
	for _, line := range s.lines {
		l := t.Rows[line.stops[0].row].Look
		var means []point
		for _, stop := range line.stops {
			if cell := t.Rows[stop.row].Cells[column]; cell.N > 0 {
				where := at(float64(stop.value), cell.Mean)
				p.whisker(line.name, l, where, 0, cell.SD)
				means = append(means, where)
			}
		}
		if len(means) > 0 {
			p.line(line.name, l, solid, means)
		}
	}
	return p
}

// join draws the sweep's curves in a plot of two scores.
func (s *sweep) join(p *plot, t table, xColumn, yColumn int) {
	for _, line := range s.lines {
		var curve []point
		for _, stop := range line.stops {
			if x, y := t.Rows[stop.row].Cells[xColumn], t.Rows[stop.row].Cells[yColumn]; x.N > 0 && y.N > 0 {
				curve = append(curve, at(x.Mean, y.Mean))
			}
		}
		if len(curve) > 1 {
			p.line(line.name, look{Color: t.Rows[line.stops[0].row].Look.Color}, solid, curve)
		}
	}
}
