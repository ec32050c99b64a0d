package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func chartScript(t *testing.T) []byte {
	fetcher, err := download.NewFetcher()
	must(t, err)
	if _, err := os.Stat(fetcher.Mirror); err != nil {
		fetcher.Mirror = t.TempDir() // An empty folder keeps the test off the network.
	}
	script, err := fetcher.Read(t.Context(), ECharts)
	if err != nil {
		t.Skip("ECharts is not in the cache; writing any HTML report fetches it")
	}
	return script
}

const (
	tradeOff = `[data-title="Content against style"] figure`
	swept    = `[data-title="Sweep of dim in net"] figure`
)

// drawing is an expression for a figure's chart, once it is drawn with some systems hidden.
func (b tab) drawing(figure string, hidden ...string) string {
	b.Helper()
	state, _ := json.Marshal(append([]string{}, hidden...))
	b.await(fmt.Sprintf(`(f => (f.scrollIntoView(), f.dataset.drawn === JSON.stringify([f.clientWidth, %s])))(document.querySelector(%q))`, state, figure))
	return fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector(%q))`, figure+" .plot")
}

// hover points at some coordinates, and waits for a tooltip with a text.
func (b tab) hover(chart string, x, y float64, want string) {
	b.Helper()
	b.pointAt(fmt.Sprintf(`((box, [x, y]) => [box.x + x, box.y + y])(%[1]s.getDom().getBoundingClientRect(), %[1]s.convertToPixel("grid", [%g, %g]))`, chart, x, y), 0)
	b.await(fmt.Sprintf(`%s.getDom().querySelector(".tip")?.textContent.includes(%q)`, chart, want))
}

// checkText fails if any text of a drawing is cut off, or lies on another.
func (b tab) checkText(svg string) {
	b.Helper()
	if clashes := b.eval(fmt.Sprintf(`((frame, boxes) => boxes.filter(a => a.left < frame.left || a.right > frame.right || a.bottom > frame.bottom + 1 ||
		boxes.some(b => a !== b && a.left < b.right - 1 && b.left < a.right - 1 && Math.abs(a.top + a.bottom - b.top - b.bottom) < 20)).map(box => box.text))(
		document.querySelector(%[1]q).getBoundingClientRect(),
		[...document.querySelector(%[1]q).querySelectorAll("text")].map(e => Object.assign(e.getBoundingClientRect(), {text: e.textContent})))`, svg)); clashes != "" {
		b.Errorf("in %s these are cut or overlap: %s", svg, clashes)
	}
}

func TestCharts(t *testing.T) {
	script := chartScript(t)
	log, e := logged(t)
	table := &e.Tables[0]
	table.Columns, table.Generated = table.Columns[:3], true
	table.Published = append(table.Published, spec.Figure{System: "transformer+copy+cover", Score: "Style BLEU", Mean: 70})
	for _, row := range table.Rows {
		for _, run := range row.Runs {
			maps.DeleteFunc(run.Scores, func(name string, _ float64) bool {
				return !slices.ContainsFunc(table.Columns, func(c runlog.Column) bool { return c.Name == name })
			})
		}
	}
	table.Rows[0].Runs[0].Scores["Style BLEU"] = 60
	table.Rows[1].Runs[0].Scores["Recall"], table.Rows[1].Runs[1].Scores["Recall"], table.Rows[1].Runs[2].Scores["Recall"] = 100, 100, 70
	b := open(t, pageOf(t, log, e, script))
	b.resize(360, 700)

	contains(t, b.text("#charts summary"), "Content against style Sweep of dim in net Each score Learning curves By record length By types")
	chart := b.drawing(tradeOff)
	b.hover(chart, 90, 90, "transformer+copy+cover\nRecall↑ 90.00±17.32\nStyle BLEU↑ 90.00±2.00")
	b.hover(chart, 70, 74.35, "transformer+copy+cover, published\nRecall↑ 74.35±1.22")
	b.hover(chart, 50, 50, "50.00 1/3 seeds")
	b.hover(chart, 22, 22, awkward)
	b.checkText(tradeOff + " .plot svg")
	contains(t, b.text(tradeOff+" text"), "1 rule", "2 transformer+copy+cover", "6 net dim=5", "2p", "p: published")
	if top := b.eval(chart + `.getOption().yAxis[0].max`); top != "100" {
		t.Errorf("the axis runs to %s", top)
	}
	b.click(`[data-title^="Sweep"] summary`, 1)
	chart = b.drawing(swept)
	b.hover(chart, 5, 80, "net dim=5\nRecall↑ 80.00±2.00")

	// lines lists the points of each that is no error bar.
	lines := func(chart string) string {
		return b.eval(chart + `.getOption().series[0].data.filter(path => path.stops).map(path => path.coords.join(" ")).join("; ")`)
	}
	if got := lines(b.drawing(tradeOff)) + " | " + lines(chart); got != "20,20 80,80; 90,90 60,100 | 3,20 5,80" {
		t.Errorf("the curves and the front are %s", got)
	}
	hidden := []string{"transformer+copy+cover", "net dim=3", awkward}
	for _, system := range hidden {
		b.click(fmt.Sprintf(".legend [value=%q]", system), 1)
	}
	b.leaveAndReturn()
	if got := lines(b.drawing(tradeOff, hidden...)) + " | " + lines(b.drawing(swept, hidden...)); got != "80,80 60,100 | " {
		t.Errorf("with three systems hidden, the curves and the front are %s", got)
	}
	contains(t, b.text(tradeOff+" text"), "rule", "short", "net dim=5")
	if got := b.text(tradeOff + " text"); strings.Contains(got, "transformer") || strings.Contains(got, "published") {
		t.Errorf("a hidden system is named: %s", got)
	}
	b.click(`.legend [value="transformer+copy+cover"]`, 1)

	b.eval(`HTMLAnchorElement.prototype.click = async function () { window.saved = this.download + "\n" + await (await fetch(this.href)).text(); }`)
	b.click(tradeOff+" [value=svg]", 1)
	b.await(`window.saved?.includes("</svg>")`)
	contains(t, b.eval(`window.saved`), "data-generated-data-content-against-style-recall.svg\n<svg", "Content against style: Recall↑", "Data (generated data)", "published, not measured here")
	b.click(tradeOff+" [value=png]", 1)
	b.await(`/\.png\n.PNG/.test(window.saved)`)

	b.hover(b.drawing("#forests figure"), -10, 0, "transformer+copy+cover against rule\nRecall↑ −10.00 [")

	b.eval(`dispatchEvent(new Event("beforeprint"))`)
	b.eval(`document.querySelectorAll(".paper").forEach(paper => paper.style.display = "block")`)
	contains(t, b.text(`[data-title="Learning curves"] .paper text`), "Learning curves: Dev score↑", "transformer+copy+cover", "One line for each seed.")
	b.checkText(tradeOff + " .paper svg")
}

func TestSweepsAreSpacedByTheirValues(t *testing.T) {
	for values, want := range map[string]string{"1 3 8": "value [1 3 8]", "0.0001 0.01": "log [0.0001 0.01]", "0 1 500": "value [0 1 500]", "2 all": "category [0 1]"} {
		if x, places := (&sweep{values: strings.Fields(values)}).axis(); fmt.Sprint(x.Type, " ", places) != want {
			t.Errorf("%s are at %s %v", values, x.Type, places)
		}
	}
}
