package render

import (
	"context"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"html/template"
	"io"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/reports/internal/palette"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ECharts is the script that draws the charts.
var ECharts = download.File{
	Path:   "npm/echarts@5.4.3/dist/echarts.min.js",
	Size:   1024740,
	SHA256: "1156429a16a38cb8604dcc6518c19406d4226142d908f8edd2e3531443c54d19",
}

//go:embed page
var assets embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"css":            asset[template.CSS],
	"palette":        func() template.CSS { return template.CSS(palette.CSS) },
	"js":             asset[template.JS],
	"galleries":      table.galleries,
	"drawn":          table.drawn,
	"parts":          func(name string) []string { return strings.SplitAfter(name, "+") }, // where a narrow page may break it
	"sheet":          newSheet,
	"scores":         table.scores,
	"leaders":        table.leaders,
	"claimsNote":     func() string { return reports.ClaimsNote },
	"probesNote":     func() string { return reports.ProbesNote },
	"comparisonNote": func() string { return comparisonNote },
	"settleNote":     func() string { return reports.SettleNote },
	"latexSpellings": latexSpellings,
}).ParseFS(assets, "page/*.html"))

// asset returns one of our own files, to be inlined as it is.
func asset[T template.CSS | template.JS](name string) (T, error) {
	content, err := assets.ReadFile("page/" + name)
	return T(content), err
}

// WriteHTML writes the report as one page, with examples from the log that it
// came from. It inlines script, which must be the content of [ECharts], or links
// that file if script is empty.
func (r Report) WriteHTML(ctx context.Context, w io.Writer, log *runlog.Log, script []byte) error {
	sum, err := hex.DecodeString(ECharts.SHA256)
	if err != nil {
		return err
	}
	tables, explorers := withLooks(r.Tables), make([]explorer, len(r.Tables))
	for i, t := range tables {
		if explorers[i], err = t.explore(ctx, log, len(r.Tables)); err != nil {
			return err
		}
	}
	return pages.ExecuteTemplate(w, "report.html", page{
		Report: r, Tables: tables, Opening: r.opening(), Systems: systemTerms(r.Tables), Explorers: explorers, BlankPlot: &plot{},
		Script: template.JS(script), Address: ECharts.URL(), Integrity: "sha256-" + base64.StdEncoding.EncodeToString(sum),
	})
}

// A page is all that report.html shows.
type page struct {
	Report
	Tables    []table
	Opening   opening
	Systems   []term
	Explorers []explorer
	// The scripts copy these for the tables and charts that they make.
	BlankSheet sheet
	BlankPlot  *plot
	// Script is ECharts, or else Address and Integrity link it.
	Script             template.JS
	Address, Integrity string
}

// WriteIndex writes a page that links each experiment in the log, at NAME/index.html.
func WriteIndex(ctx context.Context, w io.Writer, log *runlog.Log) error {
	summaries, err := log.Summaries(ctx)
	if err != nil {
		return err
	}
	return pages.ExecuteTemplate(w, "index.html", summaries)
}
