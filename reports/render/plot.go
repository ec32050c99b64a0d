package render

import (
	"cmp"
	"encoding/json"
	"strings"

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

// drawn returns the rows that stand for themselves.
func (t table) drawn() []row {
	return reports.Filter(t.Rows, func(r row) bool { return r.SameAs == "" })
}

// owner names the row in the page's legend.
func (r row) owner() string { return cmp.Or(r.SameAs, r.System) }

// A point is an x and a y.
type point [2]float64

func at(x, y float64) point { return point{reports.Fine.Round(x), reports.Fine.Round(y)} }

// A mark is a point or a bar. The page drops it while its System is hidden.
type mark struct {
	Value  point  `json:"value"`
	System string `json:"system"`
	// Tip is shown to the pointer, Key in the chart's legend, and Label beside the mark.
	Tip       string `json:"tip,omitempty"`
	Key       string `json:"key,omitempty"`
	Label     string `json:"tag,omitempty"`
	Published bool   `json:"published,omitempty"`

	Symbol    string         `json:"symbol,omitempty"`
	ItemStyle opts.ItemStyle `json:"itemStyle"`
}

// A path is a line. Its points belong to its System, or each to one of Stops.
type path struct {
	Coords []point  `json:"coords"`
	System string   `json:"system,omitempty"`
	Stops  []string `json:"stops,omitempty"`
	// Front, unless zero, is the sign of a better y. The page then joins only the points that beat all before them.
	Front float64 `json:"front,omitempty"`

	LineStyle opts.LineStyle `json:"lineStyle"`
}

// The kinds of line. Error bars are faint, so that no one takes them for a curve.
func solid(l look) opts.LineStyle {
	return opts.LineStyle{Color: l.Color, Width: 1.5, Opacity: opts.Float(1)}
}
func faint(l look) opts.LineStyle {
	return opts.LineStyle{Color: l.Color, Width: 1, Opacity: opts.Float(0.6)}
}

var dashed = opts.LineStyle{Color: colors[0], Width: 1.5, Type: "dashed", Opacity: opts.Float(1)}

// A plot is one chart with two axes. The page lays it out, since that depends on the
// reader's screen and fonts, and on the systems that they hide.
type plot struct {
	Title string
	// Terms explains the scores on its axes.
	Terms []term
	x     opts.XAxis
	// rows, unless nil, stand in for a y axis of numbers. A mark is in that of its system.
	rows        []string
	paths       []path
	bars, marks []mark
}

func numbers(name string) opts.XAxis { return opts.XAxis{Type: "value", Name: name} }
func counts(name string) opts.XAxis  { return opts.XAxis{Type: "value", Name: name, MinInterval: 1} }

func (p *plot) isEmpty() bool { return len(p.marks) == 0 }

// dot completes a mark with its look, and adds it with any error bars.
func (p *plot) dot(m mark, l look, dx, dy float64) {
	for _, d := range []point{{dx, 0}, {0, dy}} {
		if x, y := m.Value[0], m.Value[1]; d != (point{}) {
			p.paths = append(p.paths, path{Coords: []point{{x - d[0], y - d[1]}, {x + d[0], y + d[1]}}, System: m.System, LineStyle: faint(l)})
		}
	}
	if m.Symbol, m.ItemStyle = l.Shape, (opts.ItemStyle{Color: l.Color}); m.Published {
		m.ItemStyle = opts.ItemStyle{Color: "transparent", BorderColor: l.Color, BorderWidth: 1.5}
	}
	p.marks = append(p.marks, m)
}

// tip lists a name and some lines below it.
func tip(lines ...string) string { return strings.Join(lines, "\n") }

// MarshalJSON gives what ECharts draws. The library's own rendering does not escape
// names, so only its options are taken.
func (p *plot) MarshalJSON() ([]byte, error) {
	y := opts.YAxis{Type: "value", Name: p.Title}
	if p.rows != nil {
		y = opts.YAxis{Type: "category", Data: p.rows, Inverse: opts.Bool(true)}
	}
	chart := charts.NewScatter()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(p.x), charts.WithYAxisOpts(y),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}), charts.WithAnimation(false),
	)
	chart.MultiSeries = charts.MultiSeries{
		{Type: "lines", CoordSystem: "cartesian2d", Data: append([]path{}, p.paths...)},
		{Type: "bar", Data: append([]mark{}, p.bars...), ItemStyle: &opts.ItemStyle{Opacity: opts.Float(0.35)}},
		{Type: "scatter", Data: append([]mark{}, p.marks...), SymbolSize: 10, ItemStyle: &opts.ItemStyle{Opacity: opts.Float(1)}},
	}
	return json.Marshal(chart.JSON())
}
