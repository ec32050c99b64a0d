package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// minSlice is the fewest instances whose score is worth a point in a chart.
const minSlice = 20

// A gallery is some plots under one heading.
type gallery struct {
	Title, Caption string
	// Large plots take half the page's width.
	Large, Open bool
	Plots       []*plot
}

// galleries returns all the charts that the table has results for.
func (t table) galleries() []gallery {
	few := fmt.Sprintf("Means over seeds. Groups of fewer than %d instances are left out.", minSlice)
	tradeOff := gallery{
		Title: "Content against style", Large: true, Open: true, Plots: t.tradeOffs(),
		Caption: "Lines through a mark are ± one sd over seeds. The dashed line is the Pareto front: it joins the measured systems shown that no other beats in both scores.",
	}
	var sweeps []gallery
	for _, s := range t.sweepsOf() {
		sweeps = append(sweeps, s.gallery(t))
	}
	if len(sweeps) > 0 {
		tradeOff.Caption += " Solid lines join the rows of one system, in the spec's order."
	}
	levelled, each := gallery{Title: "Agreement with the level asked for", Large: true, Open: true},
		gallery{Title: "Each score", Open: len(tradeOff.Plots) == 0} // It only repeats the table.
	for c, column := range t.Columns {
		g := &each
		if column.NeedsControl {
			g = &levelled
		}
		g.Caption, g.Plots = "Lines are ± one sd over seeds.", append(g.Plots, t.bars(c))
	}
	all := slices.Concat([]gallery{levelled, tradeOff}, sweeps, []gallery{
		each,
		{Title: "Learning curves", Large: true, Open: true, Plots: []*plot{t.learningCurves()}, Caption: "One line for each seed. The dev score is measured during training on data apart from the test split, and a mark is the checkpoint that it chose."},
	})
	for _, trait := range t.Task.Traits() {
		all = append(all, gallery{Title: trait.Title, Plots: t.slicePlots(trait), Caption: few})
	}
	for i := range all {
		all[i].Plots = slices.DeleteFunc(all[i].Plots, (*plot).isEmpty)
		if slices.ContainsFunc(all[i].Plots, func(p *plot) bool {
			return slices.ContainsFunc(p.marks, func(m mark) bool { return m.Published })
		}) {
			all[i].Caption += " Hollow marks are published figures, and were not measured here."
		}
	}
	return slices.DeleteFunc(all, func(g gallery) bool { return len(g.Plots) == 0 })
}

// tradeOffs plots the first two content scores against a style score, which is
// one with published figures if there is one.
func (t table) tradeOffs() []*plot {
	styles, contents := t.ColumnsOf(experiments.Style), t.ColumnsOf(experiments.Content)
	if len(styles) == 0 {
		return nil
	}
	style := styles[max(0, slices.IndexFunc(styles, func(c int) bool {
		return slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[c].Published != nil })
	}))]
	var plots []*plot
	for _, content := range contents[:min(2, len(contents))] {
		plots = append(plots, t.tradeOff(style, content))
	}
	return plots
}

// scoreTip has a line for each of some columns, with what one of a cell's methods makes of it.
func (t table) scoreTip(name string, r row, text func(reports.Cell) string, columns ...int) string {
	lines := []string{strings.TrimSpace(name + " " + r.Also())}
	for _, c := range columns {
		lines = append(lines, reports.Heading(t.Columns[c])+" "+text(r.Cells[c]))
	}
	return tip(lines...)
}

// measured is a row's mark in a plot of some columns.
func (t table) measured(r row, where point, columns ...int) mark {
	text := func(c reports.Cell) string { return strings.TrimSpace(c.Text() + " " + c.Shortfall()) }
	return mark{Value: where, System: r.owner(), Tip: t.scoreTip(r.System, r, text, columns...)}
}

// published is the mark of its paper's figures.
func (t table) published(r row, where point, columns ...int) mark {
	return mark{Value: where, System: r.owner(), Published: true, Tip: t.scoreTip(r.System+", "+reports.PublishedLabel, r, reports.Cell.PublishedText, columns...)}
}

func (t table) tradeOff(xColumn, yColumn int) *plot {
	p := &plot{Title: reports.Heading(t.Columns[yColumn]), Terms: t.terms(yColumn, xColumn), x: numbers(reports.Heading(t.Columns[xColumn]))}
	for _, s := range t.sweepsOf() {
		s.join(p, t, xColumn, yColumn)
	}
	var rivals []mark
	for _, row := range t.drawn() {
		x, y := row.Cells[xColumn], row.Cells[yColumn]
		if x.N > 0 && y.N > 0 {
			m := t.measured(row, at(x.Mean, y.Mean), yColumn, xColumn)
			m.Key, m.Label = row.System, row.System
			if p.dot(m, row.Look, x.SD, y.SD); row.System != spec.Human {
				rivals = append(rivals, m)
			}
		}
		if x.Published != nil && y.Published != nil {
			m := t.published(row, at(x.Published.Mean, y.Published.Mean), yColumn, xColumn)
			m.Key, m.Label = row.System, row.System+", "+reports.PublishedLabel
			p.dot(m, row.Look, 0, 0)
		}
	}
	p.paths = append(p.paths, front(rivals, t.Columns[xColumn], t.Columns[yColumn]))
	return p
}

// front lists the candidates for the Pareto front, from the best in x.
func front(marks []mark, x, y runlog.Column) path {
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(reports.Merit(x, b.Value[0]), reports.Merit(x, a.Value[0])), cmp.Compare(reports.Merit(y, b.Value[1]), reports.Merit(y, a.Value[1])))
	})
	line := through(marks, dashed)
	line.Front = reports.Merit(y, 1)
	return line
}

func through(marks []mark, style opts.LineStyle) path {
	line := path{Coords: []point{}, LineStyle: style}
	for _, m := range marks {
		line.Coords, line.Stops = append(line.Coords, m.Value), append(line.Stops, m.System)
	}
	return line
}

// bars has a line for each row that has a figure, since an empty one would pass for a zero.
func (t table) bars(column int) *plot {
	heading := reports.Heading(t.Columns[column])
	p := &plot{Title: heading, Terms: t.terms(column), x: numbers(heading)}
	for _, row := range t.drawn() {
		cell := row.Cells[column]
		if cell.N == 0 && cell.Published == nil {
			continue
		}
		p.rows = append(p.rows, row.System)
		if cell.N > 0 {
			m := t.measured(row, at(cell.Mean, 0), column)
			p.dot(m, row.Look, cell.SD, 0)
			p.bars = append(p.bars, p.marks[len(p.marks)-1])
		}
		if cell.Published != nil {
			p.dot(t.published(row, at(cell.Published.Mean, 0), column), row.Look, 0, 0)
		}
	}
	return p
}

// forest is the frame for changes in a score, which the page fills in with the systems that are compared.
func forest(c runlog.Column) *plot {
	return &plot{Title: reports.Heading(c), x: numbers("Change in " + reports.Heading(c)), rows: []string{}}
}

func (t table) learningCurves() *plot {
	p := &plot{Title: "Dev score↑", x: counts("Update")}
	for _, row := range t.drawn() {
		for i, run := range reports.Filter(row.Runs, func(r *runlog.Run) bool { return len(r.Dev) > 0 }) {
			curve := path{System: row.System, LineStyle: solid(row.Look)}
			for _, checkpoint := range run.Dev {
				curve.Coords = append(curve.Coords, at(float64(checkpoint.Update), checkpoint.Value))
			}
			chosen := row.Learning[i]
			p.paths = append(p.paths, curve)
			p.dot(mark{
				Value: at(float64(chosen.Chosen), chosen.Dev), System: row.System, Key: row.System,
				Tip: tip(reports.RunName(row.System, run), fmt.Sprintf("Dev score %.1f at update %d", chosen.Dev, chosen.Chosen)),
			}, row.Look, 0, 0)
		}
	}
	return p
}

// slicePlots plots each content and style score against a trait, if that varies.
func (t table) slicePlots(trait corpus.Trait) []*plot {
	var plots []*plot
	for _, c := range t.ColumnsOf(experiments.Content, experiments.Style) {
		p := &plot{Title: reports.Heading(t.Columns[c]), Terms: t.terms(c), x: counts(trait.Unit)}
		for _, row := range t.drawn() {
			means := row.sliceMeans(t.Columns[c].Name, trait.Name)
			if len(means) < 2 {
				continue
			}
			p.paths = append(p.paths, path{Coords: means, System: row.System, LineStyle: solid(row.Look)})
			for _, where := range means {
				lines := tip(row.System, p.Title+" "+row.Cells[c].Decimals.Text(where[1]), fmt.Sprintf("%s: %g", trait.Unit, where[0]))
				p.dot(mark{Value: where, System: row.System, Key: row.System, Tip: lines}, row.Look, 0, 0)
			}
		}
		plots = append(plots, p)
	}
	return plots
}

func (r row) sliceMeans(score, trait string) []point {
	scores := map[int][]float64{}
	for _, run := range r.Runs {
		for _, s := range run.Details[score].Slices {
			if s.Trait == trait && s.Size >= minSlice {
				scores[s.Value] = append(scores[s.Value], s.Score)
			}
		}
	}
	var means []point
	for _, value := range slices.Sorted(maps.Keys(scores)) {
		means = append(means, at(float64(value), stat.Mean(scores[value], nil)))
	}
	return means
}
