package reports

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// tradeOff returns ECharts options that plot a table's first content score
// against its first style score, or nil if there is nothing to plot.
func tradeOff(t Table) (json.RawMessage, error) {
	first := func(aspect experiments.Aspect) int {
		return slices.IndexFunc(t.Columns, func(c runlog.Column) bool { return c.Aspect == aspect })
	}
	x, y := first(experiments.Style), first(experiments.Content)
	if x < 0 || y < 0 {
		return nil, nil
	}
	chart := charts.NewScatter()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "value", Name: heading(t.Columns[x]), NameLocation: "middle", NameGap: 28}),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Name: heading(t.Columns[y]), Scale: opts.Bool(true)}),
		charts.WithLegendOpts(opts.Legend{Type: "scroll", Top: "top"}),
		charts.WithGridOpts(opts.Grid{Top: "70", Left: "50", Right: "40"}),
		charts.WithAnimation(false),
	)
	round := func(c Cell) float64 { return math.Round(100*c.Mean) / 100 }
	for _, row := range t.Rows {
		if row.Cells[x].N > 0 && row.Cells[y].N > 0 {
			point := opts.ScatterData{Value: []float64{round(row.Cells[x]), round(row.Cells[y])}, SymbolSize: 12}
			chart.AddSeries(row.System, []opts.ScatterData{point},
				charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Position: "top", Formatter: "{a}"}))
		}
	}
	if len(chart.MultiSeries) == 0 {
		return nil, nil
	}
	chart.Validate()
	// The library's own rendering does not escape names, so only its options are taken.
	return json.Marshal(chart.JSON())
}
