package reports

import (
	_ "embed" // for the page's template
	"encoding/base64"
	"encoding/hex"
	"html/template"
	"io"

	"github.com/ctrltext/ctrltext/corpus/download"
)

// ECharts is the script that draws the charts.
var ECharts = download.File{
	Path:   "npm/echarts@5.4.3/dist/echarts.min.js",
	Size:   1024740,
	SHA256: "1156429a16a38cb8604dcc6518c19406d4226142d908f8edd2e3531443c54d19",
}

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"heading":        heading,
	"tradeOff":       tradeOff,
	"trainingHeader": func() []string { return trainingHeader },
}).Parse(pageSource))

// WriteHTML writes the report as one page. It inlines script, which must be the
// content of [ECharts], or links that file if script is empty.
func (r Report) WriteHTML(w io.Writer, script []byte) error {
	sum, err := hex.DecodeString(ECharts.SHA256)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Report
		Script             template.JS
		Address, Integrity string
	}{r, template.JS(script), ECharts.URL(), "sha256-" + base64.StdEncoding.EncodeToString(sum)})
}
