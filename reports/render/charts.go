package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-echarts/go-echarts/v2/charts"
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
		Caption: "Bars are ± one sd over seeds. The dashed line is the Pareto front of the systems measured here.",
	}
	var sweeps []gallery
	for _, s := range t.sweepsOf() {
		sweeps = append(sweeps, s.gallery(t))
	}
	if len(sweeps) > 0 {
		tradeOff.Caption += " Solid lines join the rows of one system, in the spec's order."
	}
	levelled, each := gallery{Title: "Agreement with the level asked for", Large: true}, gallery{Title: "Each score"}
	for c, column := range t.Columns {
		g := &each
		if column.NeedsControl {
			g = &levelled
		}
		g.Open, g.Caption, g.Plots = true, "Lines are ± one sd over seeds.", append(g.Plots, t.bars(c))
	}
	all := slices.Concat([]gallery{levelled, tradeOff}, sweeps, []gallery{
		each,
		{Title: "Learning curves", Large: true, Open: true, Plots: []*plot{t.learningCurves()}, Caption: "One line for each seed. The dev score chooses the checkpoint."},
	})
	for _, trait := range t.Task.Traits() {
		all = append(all, gallery{Title: trait.Title, Plots: t.slicePlots(trait), Caption: few})
	}
	for i := range all {
		all[i].Plots = slices.DeleteFunc(all[i].Plots, (*plot).isEmpty)
		if slices.ContainsFunc(all[i].Plots, func(p *plot) bool { return p.hasPublished }) {
			all[i].Caption += " Hollow marks are published figures."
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

func (t table) tradeOff(xColumn, yColumn int) *plot {
	p := newPlot(reports.Heading(t.Columns[yColumn]), axis{name: reports.Heading(t.Columns[xColumn])})
	for _, s := range t.sweepsOf() {
		s.join(p, t, xColumn, yColumn)
	}
	var measured []point
	for i, row := range t.Rows {
		x, y := row.Cells[xColumn], row.Cells[yColumn]
		if x.Published != nil && y.Published != nil {
			p.published(row.System, row.Look, at(x.Published.Mean, y.Published.Mean))
		}
		if x.N == 0 || y.N == 0 {
			continue
		}
		where := at(x.Mean, y.Mean)
		p.whisker(row.System, row.Look, where, x.SD, 0)
		p.whisker(row.System, row.Look, where, 0, y.SD)
		label, side := row.System, t.inward(xColumn, x.Mean)
		if varied := row.variations(); len(varied) == 1 && i > 0 && t.Rows[i-1].Family == row.Family {
			label, side = varied[0].value, "top" // The first point of a curve has named it.
		}
		p.dot(row.System, row.Look, where, label, side)
		if row.System != spec.Human {
			measured = append(measured, where)
		}
	}
	if front := paretoFront(measured, t.Columns[xColumn], t.Columns[yColumn]); len(front) > 1 {
		p.line("Pareto front", neutral, dashed, front)
	}
	return p
}

// inward returns the side of a score on which a chart of its column has more room.
func (t table) inward(column int, score float64) string {
	var left, right float64
	for _, row := range t.Rows {
		if c := row.Cells[column]; c.N > 0 {
			left, right = max(left, score-c.Mean), max(right, c.Mean-score)
		}
	}
	if left > right {
		return "left"
	}
	return "right"
}

// paretoFront returns the points that no other matches in one score and beats in
// the other, from the best in x.
func paretoFront(points []point, x, y runlog.Column) []point {
	var front []point
	for _, p := range slices.SortedFunc(slices.Values(points), func(a, b point) int {
		return cmp.Or(cmp.Compare(reports.Merit(x, b[0]), reports.Merit(x, a[0])), cmp.Compare(reports.Merit(y, b[1]), reports.Merit(y, a[1])))
	}) {
		if len(front) == 0 || reports.Merit(y, p[1]) > reports.Merit(y, front[len(front)-1][1]) {
			front = append(front, p)
		}
	}
	return front
}

// bars has a bar for each row that a score applies to.
func (t table) bars(column int) *plot {
	p := newPlot(reports.Heading(t.Columns[column]), axis{})
	var systems []string
	for _, row := range t.Rows {
		cell, y := row.Cells[column], float64(len(systems))
		if !cell.Applies() {
			continue
		}
		systems = append(systems, row.System)
		if cell.N > 0 {
			p.add(charts.SingleSeries{
				Type: "bar", Name: row.System, Data: []point{at(cell.Mean, y)}, BarGap: "-100%",
				ItemStyle: &opts.ItemStyle{Color: row.Look.Color, Opacity: opts.Float(0.4)},
			})
			p.whisker(row.System, row.Look, at(cell.Mean, y), cell.SD, 0)
		}
		if cell.Published != nil {
			p.published(row.System, row.Look, at(cell.Published.Mean, y))
		}
	}
	p.Rows = len(systems)
	p.chart.XAxisList[0].Scale = nil // A bar starts at zero.
	p.chart.YAxisList[0] = opts.YAxis{Type: "category", Data: systems, Inverse: opts.Bool(true)}
	return p
}

func (t table) learningCurves() *plot {
	p := newPlot("Dev score↑", axis{name: "Update", whole: true})
	for _, row := range t.Rows {
		for _, run := range row.Runs {
			var curve []point
			for _, checkpoint := range run.Dev {
				curve = append(curve, at(float64(checkpoint.Update), checkpoint.Value))
			}
			if len(curve) > 0 {
				p.line(row.System, row.Look, solid, curve)
			}
		}
	}
	return p
}

// slicePlots plots each content and style score against a trait, if that varies.
func (t table) slicePlots(trait corpus.Trait) []*plot {
	var plots []*plot
	for _, c := range t.ColumnsOf(experiments.Content, experiments.Style) {
		p := newPlot(reports.Heading(t.Columns[c]), axis{name: trait.Unit, whole: true})
		for _, row := range t.Rows {
			if means := row.sliceMeans(t.Columns[c].Name, trait.Name); len(means) > 1 {
				p.line(row.System, row.Look, solid, means)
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
