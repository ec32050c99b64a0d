package render

import (
	"cmp"
	"encoding/json"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
)

// A look tells one system from the others in every chart, by colour and by shape.
type look struct{ Color, Shape string }

// The colours read on both light and dark pages. Their number and that of the
// shapes share no factor, so 52 families all differ.
var (
	colors = []string{"#8b8f98", "#b8860b", "#9a6ad8", "#d9568f", "#a9714b", "#3b9fd9", "#2f6fe4", "#7fa82b", "#12a182", "#e8710a", "#dc3d43", "#1fa3b8", "#c04fc9"}
	shapes = []string{"circle", "rect", "triangle", "diamond"}
	// neutral is for what belongs to no system.
	neutral = look{Color: colors[0]}
)

// A table is one whose rows have their looks.
type table struct {
	reports.Table
	Rows []row
}

type row struct {
	reports.Row
	Look look
}

// withLooks gives each family one colour in all tables, and its rows a shape each.
func withLooks(all []reports.Table) (tables []table) {
	families := map[string]int{spec.Human: 0}
	for _, t := range all {
		var rows []row
		members := map[string]int{}
		for _, r := range t.Rows {
			family, known := families[r.Family]
			if !known {
				family = len(families)
				families[r.Family] = family
			}
			rows = append(rows, row{r, look{colors[family%len(colors)], shapes[(family+members[r.Family])%len(shapes)]}})
			members[r.Family]++
		}
		tables = append(tables, table{t, rows})
	}
	return tables
}

// A point is an x and a y. On an axis of categories, a coordinate is an index.
type point [2]float64

func at(x, y float64) point { return point{reports.Fine.Round(x), reports.Fine.Round(y)} }

// A plot is one chart with two axes. Series are named after systems, which lets
// the page's legend hide all of a system's marks at once.
type plot struct {
	Title string
	// Rows, unless zero, is the number of horizontal bars to make room for.
	Rows int

	chart        *charts.Scatter
	hasPublished bool
}

// An axis holds numbers, unless it has categories.
type axis struct {
	name       string
	categories []string
	whole      bool
}

func (a axis) kind() string {
	if a.categories != nil {
		return "category"
	}
	return "value"
}

func newPlot(title string, x axis) *plot {
	chart := charts.NewScatter()
	xAxis := opts.XAxis{Type: x.kind(), Name: x.name, NameLocation: "middle", NameGap: 26, Scale: opts.Bool(true)}
	if x.whole {
		xAxis.MinInterval = 1
	}
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(xAxis),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Scale: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithGridOpts(opts.Grid{Top: "18", Left: "6", Right: "16", Bottom: "28", ContainLabel: opts.Bool(true)}),
		charts.WithAnimation(false),
	)
	if x.categories != nil {
		chart.XAxisList[0].Data = x.categories
	}
	return &plot{Title: title, chart: chart}
}

func (p *plot) add(series charts.SingleSeries) {
	p.chart.MultiSeries = append(p.chart.MultiSeries, series)
}

func (p *plot) isEmpty() bool { return len(p.chart.MultiSeries) == 0 }

// The kinds of line. Error bars are faint, so that no one takes them for a curve.
var (
	solid  = opts.LineStyle{Width: 2}
	dashed = opts.LineStyle{Width: 1.5, Type: "dashed"}
	faint  = opts.LineStyle{Width: 1, Opacity: opts.Float(0.55)}
)

// line joins points, and marks each if the look has a shape.
func (p *plot) line(name string, l look, style opts.LineStyle, points []point) {
	p.add(charts.SingleSeries{
		Type: "line", Name: name, Data: points, Color: l.Color, Symbol: cmp.Or(l.Shape, "none"), SymbolSize: 7, LineStyle: &style,
	})
}

// whisker draws an error bar through a point, unless it has no length.
func (p *plot) whisker(name string, l look, centre point, dx, dy float64) {
	if dx > 0 || dy > 0 {
		p.line(name, look{Color: l.Color}, faint, []point{at(centre[0]-dx, centre[1]-dy), at(centre[0]+dx, centre[1]+dy)})
	}
}

// dot draws a point, with a label to one side.
func (p *plot) dot(name string, l look, where point, label, side string) {
	p.add(charts.SingleSeries{
		Type: "scatter", Name: name, Data: []opts.ScatterData{{Name: label, Value: where}}, Symbol: l.Shape, SymbolSize: 11,
		ItemStyle: &opts.ItemStyle{Color: l.Color, Opacity: opts.Float(1)},
		Label:     &opts.Label{Show: opts.Bool(true), Position: side, Formatter: "{b}", Color: l.Color, FontSize: 11},
	})
}

// published draws a paper's figure, hollow.
func (p *plot) published(name string, l look, where point) {
	p.hasPublished = true
	p.add(charts.SingleSeries{
		Type: "scatter", Name: name, Data: []opts.ScatterData{{Name: "published", Value: where}}, Symbol: l.Shape, SymbolSize: 9,
		ItemStyle: &opts.ItemStyle{Color: "transparent", BorderColor: l.Color, BorderWidth: 1.5},
	})
}

// Options returns what ECharts draws. The library's own rendering does not escape
// names, so only its options are taken.
func (p *plot) Options() (string, error) {
	options, err := json.Marshal(p.chart.JSON())
	return string(options), err
}
