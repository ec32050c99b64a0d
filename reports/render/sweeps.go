package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-echarts/go-echarts/v2/opts"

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

// gallery plots each score against the swept setting. It is unfolded if the sweep is much of the table.
func (s *sweep) gallery(t table) gallery {
	g := gallery{Title: fmt.Sprintf("Sweep of %s in %s", s.key, s.family), Caption: "Lines through a mark are ± one sd over seeds."}
	if s.key == levelKey {
		g.Title, g.Caption = "By "+levelKey, g.Caption+" Each line joins the levels of one system."
	} else if len(s.lines) > 1 {
		g.Caption += " Each line holds the other swept settings fixed."
	}
	stops := 0
	for _, line := range s.lines {
		stops += len(line.stops)
	}
	g.Open = 3*stops >= len(t.Rows)
	for c := range t.Columns {
		g.Plots = append(g.Plots, s.plot(t, c))
	}
	return g
}

// axis spaces numbers by their size, or by their logarithm if they span a hundredfold. It returns the place of each value.
func (s *sweep) axis() (opts.XAxis, []float64) {
	var sizes, indices []float64
	for i, value := range s.values {
		if indices = append(indices, float64(i)); number(value) != nil {
			sizes = append(sizes, *number(value))
		}
	}
	switch {
	case len(sizes) < len(s.values):
		return opts.XAxis{Type: "category", Name: s.key, Data: s.values}, indices
	case slices.Min(sizes) > 0 && slices.Max(sizes) >= 100*slices.Min(sizes):
		return opts.XAxis{Type: "log", Name: s.key}, sizes
	}
	return numbers(s.key), sizes
}

func (s *sweep) plot(t table, column int) *plot {
	x, places := s.axis()
	p := &plot{Title: reports.Heading(t.Columns[column]), Terms: t.terms(column), x: x}
	for _, line := range s.lines {
		l := t.Rows[line.stops[0].row].Look
		var marks []mark
		for _, stop := range line.stops {
			row := t.Rows[stop.row]
			if cell := row.Cells[column]; cell.N > 0 {
				m := t.measured(row, point{places[stop.value], reports.Fine.Round(cell.Mean)}, column)
				m.Key = line.name
				p.dot(m, l, 0, cell.SD)
				marks = append(marks, m)
			}
		}
		slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.Value[0], b.Value[0]) })
		p.paths = append(p.paths, through(marks, solid(l)))
	}
	return p
}

// join draws the sweep's curves in a plot of two scores.
func (s *sweep) join(p *plot, t table, xColumn, yColumn int) {
	for _, line := range s.lines {
		var marks []mark
		for _, stop := range line.stops {
			row := t.Rows[stop.row]
			if x, y := row.Cells[xColumn], row.Cells[yColumn]; x.N > 0 && y.N > 0 {
				marks = append(marks, mark{Value: at(x.Mean, y.Mean), System: row.owner()})
			}
		}
		p.paths = append(p.paths, through(marks, solid(t.Rows[line.stops[0].row].Look)))
	}
}
