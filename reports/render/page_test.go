package render

import (
	"os"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestPickerAndExamples(t *testing.T) {
	log, e := logged(t)
	b := open(t, pageOf(t, log, e, []byte(`document.currentScript.id = "chart-script"`))) // as if it were linked, and never came

	contains(t, b.text("#no-charts"), "has not been loaded")
	contains(t, b.text("#compare"), "Recall↑ B is better 20.00±2.00 80.00±2.00 +60.00 [+", "Perplexity↓ B is worse",
		"Settings that differ (1)", "dim 3 5", "Test line 10", "Recall 100.00 Ann had 109 points")
	b.set("compare", "b", "rule")
	b.set("compare", "a", "net dim=5")
	contains(t, b.text("#compare"), "Recall↑ B is better 80.00±2.00 100.00 +20.00 [+", "Test line 40")
	b.set("compare", "b", "waiting")
	contains(t, b.text("#compare"), "waiting has unfinished runs", "Recall↑ pending")

	matches := func(want string) { t.Helper(); contains(t, "|"+b.text("[role=status]"), "|"+want+" of") }
	matches("50")
	b.set("examples", "system", awkward)
	b.set("examples", "kind", "Wrong value")
	matches("0")
	b.set("examples", "kind", "No error")
	matches("11")
	b.set("examples", "kind", "Stale value")
	matches("39")
	b.set("examples", "search", "pts 142")
	matches("1")
	for selector, want := range map[string]string{
		".output > .kept": "had points", ".output > .stale": "7", ".errors .missing": "PTS 142",
		".output": "Ann had 7 points " + strings.Join(strings.Fields(strings.ReplaceAll(awkward, "_", " ")), " ") + " stale PTS 7 PTS 142",
	} {
		if got := b.text("#examples " + selector); got != want {
			t.Errorf("%s is %q, want %q", selector, got, want)
		}
	}
	if got := b.eval(`document.querySelectorAll("b").length + " " + document.title`); got != "0 "+awkward {
		t.Errorf("a name became markup: %s", got)
	}

	b.resize(360, 700)
	if b.eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
		t.Error("the page is wider than a phone")
	}
}

func TestRewritesAtLevels(t *testing.T) {
	f := newFixture(t, testSize)
	f.table.Task, f.table.Columns[1].NeedsControl = corpus.Rewrite, true
	f.add(runlog.Row{System: "copy"}, `{}`, f.right(0))
	f.add(runlog.Row{System: "net/mid", Family: "net", Control: reward.Mid}, `{}`, f.right(50))
	f.add(runlog.Row{System: "net/high", Family: "net", Control: reward.High}, `{}`, f.right(50))
	bare := &corpus.Dataset{Hash: f.data.Hash} // is stored first, and so stays
	for _, in := range f.data.Test {
		bare.Test = append(bare.Test, corpus.Instance{Input: corpus.Input{Reference: in.Reference}})
	}
	must(t, f.log.SaveInstances(t.Context(), bare))
	e := f.save(runlog.Experiment{})
	for _, row := range e.Tables[0].Rows {
		row.Runs[0].Scores["Recall"] = 0.5678
	}
	b := open(t, pageOf(t, f.log, e, []byte(`document.currentScript.id = "chart-script"`)))

	contains(t, b.text("#scores"), "copy 0.568 – 0.00", "net/mid 0.568 100.00")
	contains(t, b.text("#compare"), "(level) mid high")
	contains(t, b.eval(`[...document.querySelectorAll("#charts summary")].map(e => e.textContent)`), "Agreement with the level", "By level asked for")
	contains(t, b.text("#examples article:first-child :is(.given, .output:last-child .changed)"), "Input Bob had 7 points Ann 100")
	for _, stray := range []string{"Incomplete", "human", "x′", "y′", "Error", "tuple"} {
		if strings.Contains(b.text("main"), stray) {
			t.Errorf("the page speaks of %q", stray)
		}
	}
}

func TestChartsDraw(t *testing.T) {
	fetcher, err := download.NewFetcher()
	must(t, err)
	if _, err := os.Stat(fetcher.Mirror); err != nil {
		fetcher.Mirror = t.TempDir() // An empty folder keeps the test off the network.
	}
	script, err := fetcher.Read(t.Context(), ECharts)
	if err != nil {
		t.Skip("ECharts is not in the cache; writing any HTML report fetches it")
	}
	log, e := logged(t)
	b := open(t, pageOf(t, log, e, script))

	b.eval(`document.querySelectorAll("details").forEach(d => d.open = true)`)
	b.await(`[...document.querySelectorAll(".plot")].every(p => p.querySelector("svg path"))`)
	contains(t, b.text("#charts summary"), "Content against style Sweep of dim in net Each score Learning curves By record length By types")
	const labels = ".gallery:first-of-type .plot text"
	contains(t, b.text(labels), "rule", "transformer+copy+cover", "short", "net dim=3", "Style BLEU↑")
	if clashes := b.eval(`(boxes => boxes.filter(a => boxes.some(b => a !== b && a.left < b.right - 1 && b.left < a.right - 1 && Math.abs(a.top + a.bottom - b.top - b.bottom) < 20)).map(box => box.text))(
		[...document.querySelectorAll('.gallery:first-of-type .plot text:not([fill="#7d838d"])')].map(e => Object.assign(e.getBoundingClientRect(), {text: e.textContent})))`); clashes != "" {
		t.Errorf("these labels overlap: %s", clashes)
	}
	contains(t, b.text(".plot text"), awkward)
	b.eval(`document.querySelector(".legend [value=rule]").click()`)
	if got := b.text(labels); strings.Contains(got, "rule") {
		t.Errorf("the legend did not hide a system: %s", got)
	}
}
