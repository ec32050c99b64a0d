package render

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// unlinked stands in for a chart script that was linked, and never came.
var unlinked = []byte(`document.currentScript.id = "chart-script"`)

func (b tab) tick(system string) {
	b.Helper()
	b.click(fmt.Sprintf("#compare [type=checkbox][value=%q]", system), 1)
}

func (b tab) equal(selector, want string) {
	b.Helper()
	if got := b.text(selector); got != want {
		b.Errorf("%s is %q, want %q", selector, got, want)
	}
}

// leaveAndReturn goes to another page, and presses Back.
func (b tab) leaveAndReturn() {
	b.Helper()
	b.visit("about:blank")
	b.await(`location.href === "about:blank"`)
	b.eval(`setTimeout(() => history.back())`)
	b.await(`document.querySelector("#examples [role=status]")?.textContent`)
}

// copied presses a table's button for a format, and pastes.
func (b tab) copied(sheet, format string) string {
	b.Helper()
	b.eval(`addEventListener("copy", event => window.copied = event.clipboardData.getData("text/plain"), {once: true})`)
	b.click(fmt.Sprintf("%s .tools [value=%s]", sheet, format), 1)
	return b.eval(`window.copied`)
}

func TestPage(t *testing.T) {
	log, e := logged(t)
	b := open(t, pageOf(t, log, e, unlinked))
	b.resize(360, 700)

	contains(t, b.text("#no-charts"), "has not been loaded")
	contains(t, b.text(".opening"), "must state the facts", "net dim=5 Ann had", "supported Width helps", "Recall 90.00 (transformer+copy+cover)")
	contains(t, b.text("#scores"), "Recall↑ What is stated.", "† Also sees x′", "rule A method.", "net dim=5 As rule, but with dim = 5, rate = 1.")
	if got := b.eval(`document.querySelectorAll("main b:not(figcaption b, .note b)").length + " " + document.title`); got != "0 "+awkward {
		t.Errorf("a name became markup: %s", got)
	}
	if b.eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
		t.Error("the page is wider than a phone")
	}

	checkCompare(b, log)
	checkExamples(b)
	checkCopies(b)
}

func checkCompare(b tab, log *runlog.Log) {
	b.set("compare", "baseline", "net dim=5")
	for _, system := range []string{"transformer+copy+cover", "short", awkward, "rule", "net dim=3", "waiting"} {
		b.tick(system) // The first three were ticked at first.
	}
	var command strings.Builder
	must(b.T, Compare(b.Context(), &command, log, Question{Systems: []string{"net dim=5", "rule", "net dim=3"}, Examples: gapsShown}))
	contains(b.T, squeezed(command.String()), "Setting Value in A Value in B Value in C", "dim 5 – 3", "rule ·················│··──●─", "net dim=3 ───●───··········│")
	changes := regexp.MustCompile(`Recall↑ +\S+ +\S+ +(\S+ \[.*\])`).FindAllStringSubmatch(command.String(), 2)
	lines := regexp.MustCompile(`Test line \d+`)

	for range 2 {
		b.equal("#compare [name=baseline] :checked, #compare label:has(> :checked)", "net dim=5 rule waiting net dim=3")
		contains(b.T, b.text("[data-part=scores]"), "net dim=5 baseline 80.00±2.00", "rule † 100.00 "+changes[0][1], "waiting pending pending",
			"net dim=3 20.00±2.00 "+changes[1][1], "† Also sees")
		b.equal("[data-part=scores] tr:last-child [data-verdict=better]", changes[1][1]) // Perplexity alone has fallen for the better.
		contains(b.T, b.text("[data-part=answer]"), "waiting has unfinished runs", "dim 5 – – 3", "waiting has no fully scored run", "net dim=5 Recall↑ 0.00 Ann had 7")
		if diff := cmp.Diff(lines.FindAllString(command.String(), -1), lines.FindAllString(b.text("#compare"), -1)); diff != "" {
			b.Errorf("the command and the page show other sentences: %s", diff)
		}
		b.leaveAndReturn()
	}
}

func checkExamples(b tab) {
	matches := func(want string) { b.Helper(); contains(b.T, "|"+b.text("#examples [role=status]"), "|"+want) }
	matches("50 of 50")
	b.set("examples", "system", awkward)
	for kind, want := range map[string]string{"Wrong value": "0 of", "No error": "11 of", "Stale value": "39 of"} {
		b.set("examples", "kind", kind)
		matches(want)
	}
	b.set("examples", "kind", "Any error")
	b.set("examples", "other", "waiting")
	matches("waiting has no fully scored run")
	b.set("examples", "other", "short")
	matches("14 of") // It is right on the first 25, and the other on 11.
	b.click("#examples .more", 1)
	address := b.eval(`location`)
	b.visit("about:blank")
	b.visit(address)
	b.equal("#examples option:checked", squeezed("Data "+awkward+" Any error short"))
	if n := b.eval(`document.querySelectorAll("#examples .output").length`); n != "16" {
		b.Errorf("a link shows %s outputs, and not two for each of eight examples", n)
	}

	for search, want := range map[string]string{"name": "0 of", "PTS": "0 of", "12": "0 of", "test-2": "0 of", "test-21": "1 of", "E": "14 of", "(": "14 of"} {
		b.set("examples", "search", search)
		matches(want)
	}
	b.set("examples", "search", "")
	b.click("#examples [name=search]", 1)
	b.keys("ÁN 120")
	b.leaveAndReturn()
	matches("1 of")
	b.equal("#examples mark", "120 An An 120")
	b.equal("#examples .former", "points 7")
	b.equal("#examples .output:first-of-type > :is(.kept, .stale)", "had 7 points")
	b.equal("#examples .error", "stale points: 7 missing points: 120")
}

func checkCopies(b tab) {
	contains(b.T, b.copied("#scores", "CSV"), `"Table","System","Recall↑"`, `"Data: Ours","transformer+copy+cover ‡ (published)","74.35±1.22"`, `"'=1+1 </script><b>""__f`, `"50.00 (1/3 seeds)"`)
	contains(b.T, b.copied("#scores", "Markdown"), `"published" figures are the authors'`, "| --- | ---: |", "| **90.00±2.00** |", `50% \& \_x\_ \| \\def`)
	source := b.copied("#scores", "LaTeX")
	contains(b.T, source, `\caption{Data. Incomplete: 12 of 17`, `\dag{} Also sees`, `\textbf{90.00$\pm$2.00}`, escapeLaTeX(awkward))
	contains(b.T, b.copied("#compare", "Markdown"), "changes from net dim=5 with 95% intervals.", "Take care: waiting has unfinished runs.", "| 20.00±2.00 (−60.00 [")
	compile(b.T, strings.Replace(latexPreamble, "booktabs", "booktabs,graphicx", 1)+source+b.copied("#compare", "LaTeX")+`\end{document}`)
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
	b := open(t, pageOf(t, f.log, e, unlinked))

	contains(t, b.text("#scores"), "copy 0.568 – 0.00", "net/mid 0.568 100.00")
	b.set("compare", "score", "Precision↑")
	contains(t, b.text("#compare"), "(level) – mid high", "copy baseline 0.568 – 0.00", "100.00 no change applies", "Precision↑ does not apply to both")
	contains(t, b.eval(`[...document.querySelectorAll("#charts summary")].map(e => e.textContent)`), "Agreement with the level", "By level asked for")
	contains(t, b.text("#examples article:first-child :is(.given, .output:last-child .changed)"), "Input Bob had 7 points Ann 1")
	for _, stray := range []string{"Incomplete", "human", "x′", "y′", "Error", "stale"} {
		if strings.Contains(b.text("main"), stray) {
			t.Errorf("the page speaks of %q", stray)
		}
	}
}
