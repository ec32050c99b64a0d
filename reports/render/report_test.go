package render

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	must(t, write(&out))
	return out.String()
}

func pageOf(t *testing.T, log *runlog.Log, e runlog.Experiment, script []byte) string {
	return written(t, func(w io.Writer) error { return summarize(e).WriteHTML(t.Context(), w, log, script) })
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %.6000s", want, text)
		}
	}
}

func TestTextAndPageSayTheSame(t *testing.T) {
	log, e := logged(t)
	page := regexp.MustCompile(`(?s)<style>.*?</style>|<wbr>|<template.*`).ReplaceAllString(pageOf(t, log, e, nil), "")
	page = html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " "))
	for _, shown := range []string{written(t, summarize(e).Part("all").WriteText), page} {
		contains(t, squeezed(shown),
			"rule † 100.00 100.00", "Ours transformer+copy+cover ‡ 90.00±2.00", "published 74.35±1.22 short 50.00", "1/3 seeds",
			"broken failed", "waiting pending", "short seed 2 failed: panic: boom broken", "Recall↑", "Perplexity↓", "12 of 17 runs",
			"transformer+copy+cover 200 200, 200, 200 90.0, 90.0, 90.0", "recall 88.2", "judge|version:1", "bfloat16",
			"Width helps", "Data: supported", "+60.00 [+", "Ours is smaller.", "</script><b>", "50% & _x_")
		if strings.Contains(shown, "Elsewhere") {
			t.Error("another dataset's caveat is shown")
		}
	}
}

func TestWideTablesFitTheTerminal(t *testing.T) {
	_, e := logged(t)
	e.Tables[0].Columns = slices.Concat(e.Tables[0].Columns, slices.Repeat(e.Tables[0].Columns[1:3], 3))
	text := written(t, summarize(e).Part("all").WriteText)
	for line := range strings.SplitSeq(text, "\n") {
		if n := utf8.RuneCountInString(line); n > lineWidth {
			t.Fatalf("a line has %d columns:\n%s", n, text)
		}
	}
	if regexp.MustCompile(`(?m)^ +published *$`).MatchString(text) {
		t.Errorf("a line has no figure:\n%s", text)
	}
	if n := strings.Count(text, "80.00±2.00"); n != 12 {
		t.Errorf("%d of a row's 12 cells are shown:\n%s", n, text)
	}
}

func TestBestFollowsTheDirectionAndSkipsReferencesAndSweeps(t *testing.T) {
	_, e := logged(t)
	var best []string
	for _, row := range summarize(e).Tables[0].Rows {
		if row.Cells[0].Best {
			best = append(best, "high "+row.System)
		}
		if row.Cells[5].Best {
			best = append(best, "low "+row.System)
		}
	}
	if diff := cmp.Diff([]string{"high transformer+copy+cover", "low " + awkward}, best); diff != "" {
		t.Error(diff)
	}
}

func TestRecordsAreTheMeasuredCells(t *testing.T) {
	_, e := logged(t)
	var records []record
	must(t, json.Unmarshal([]byte(written(t, summarize(e).Part("all").WriteJSON)), &records))
	lines, err := csv.NewReader(strings.NewReader(written(t, summarize(e).Part("all").WriteCSV))).ReadAll()
	if err != nil || len(records) != 6*6 || len(lines) != 1+len(records) {
		t.Fatalf("got %d records and %d lines, %v", len(records), len(lines), err)
	}
	// A share near 0.9 of 50 has a standard error near 4 points.
	if c := records[6]; c.Mean != 90 || c.SD != 2 || c.N != 3 || c.Published.Mean != 74.35 || c.SamplingError < 3.5 || c.SamplingError > 4.5 {
		t.Errorf("got %+v", c)
	}
	if diff := cmp.Diff([]string{"d", "short", "Recall", "50", "", "1", "3"}, lines[13][:7]); diff != "" {
		t.Error(diff)
	}
	if records[18].System != awkward || lines[19][1] != "'"+awkward {
		t.Errorf("got the names %q and %q", records[18].System, lines[19][1])
	}
}

func TestMarkdownKeepsText(t *testing.T) {
	_, e := logged(t)
	contains(t, written(t, summarize(e).Part("all").WriteMarkdown), `| =1+1 \</script\>\<b\>`, `50% \& \_x\_ \| \\def`, "| **90.00±2.00** |", "| *published* | *74.35±1.22* |")
	for text, want := range map[string]string{"- a": `\- a`, "12. a": `12\. a`, "12.5": "12.5", "[1, 2] <0.1": "[1, 2] <0.1", "![a](b) [c]: d": `![a\](b) [c\]: d`, "a\n\x1bb": "a b"} {
		if got := escapeMarkdown(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestLaTeXCompiles(t *testing.T) {
	_, e := logged(t)
	var alphabet []rune
	for r := range rune(0x250) {
		alphabet = append(alphabet, r, ' ')
	}
	e.Caveats[0].Text = string(alphabet)
	r := summarize(e)
	r.Evaluations = reportOf(t, rated(t)).Evaluations
	source := written(t, r.Part("all").WriteLaTeX)
	if _, study, _ := strings.Cut(source, "Human evaluation"); strings.Contains(study, "U+") {
		t.Errorf("a character has no spelling: %s", study)
	}
	contains(t, source, `\toprule`, `\textbf{90.00$\pm$2.00}`, `=1+1 \textless{}/script\textgreater{}`, `50\% \& \_x\_`)
	compile(t, source)
}

func compile(t *testing.T, source string) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed; .ci/run shows how to get it")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "report.tex"), []byte(source), 0o666))
	run := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex")
	run.Dir = dir
	if out, err := run.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestScriptIsInlinedOrPinned(t *testing.T) {
	log, e := logged(t)
	if page := pageOf(t, log, e, []byte("if (a < b) {}")); !strings.Contains(page, "<script>if (a < b) {}</script>") || strings.Contains(page, "src=") {
		t.Error("the script is not inlined")
	}
	contains(t, pageOf(t, log, e, nil), `echarts.min.js" integrity="sha256-EVZC`)
}

func TestIndexLinksEachExperiment(t *testing.T) {
	log, e := logged(t)
	e.Name = "second"
	must(t, log.SaveExperiment(t.Context(), e))
	index := written(t, func(w io.Writer) error { return WriteIndex(t.Context(), w, log) })
	contains(t, index, `href="./my%20trial/index.html"`, `href="./second/index.html"`, "12 of 17 runs done", "2 failed", "&lt;/script&gt;")
}

func TestVerdicts(t *testing.T) {
	_, e := logged(t)
	for _, c := range []struct {
		better, than, metrics string
		verdict               statistics.Verdict
		reason                string
	}{
		{"net dim=5", "net dim=3", "Recall", statistics.Supported, ""},
		{"rule", "net dim=3", "Recall", statistics.Supported, ""},
		{"net dim=3", "net dim=5", "Perplexity", statistics.Supported, ""},
		{"net dim=3", "net dim=5", "Recall", statistics.Contradicted, ""},
		{"net dim=5", "net dim=3,short", "Recall,Perplexity", statistics.Contradicted, ""},
		{"net dim=5", "net dim=5", "Recall", statistics.Inconclusive, `even 30 seeds would not settle it, and with no margin it cannot be "no effect"`},
		{"transformer+copy+cover", "net dim=3", "Recall", statistics.Supported, ""},
		{"net dim=5", "net dim=3,short", "Recall", statistics.Inconclusive, "short has unfinished runs"},
		{"net dim=5", "waiting", "Recall", statistics.Inconclusive, "waiting has unfinished runs"},
		{"net dim=5", awkward, "Recall", statistics.Inconclusive, awkward + " has only one seed"},
		{"net", "rule", "Recall", statistics.Inconclusive, "net is not in the table"},
	} {
		e.Claims = []spec.Claim{{Better: []string{c.better}, Than: strings.Split(c.than, ","), Metrics: strings.Split(c.metrics, ",")}}
		claim := summarize(e).Claims[0]
		if verdict, reason := claim.Verdict(), claim.Trials[0].Reason(); verdict != c.verdict || reason != c.reason {
			t.Errorf("%v: got %s, %q", c, verdict, reason)
		}
	}
}

func TestClaimsAreCorrectedAndKeptToTheirDatasets(t *testing.T) {
	_, e := logged(t)
	claim := func(datasets []string, metrics ...string) spec.Claim {
		return spec.Claim{Better: []string{"rule"}, Than: []string{"net dim=5"}, Metrics: metrics, Datasets: datasets}
	}
	e.Claims = []spec.Claim{claim(nil, "Recall"), claim([]string{"d"}, "Recall", "Verbatim"), claim([]string{"other"}, "Recall")}
	r := summarize(e)
	// One comparison can sink a claim, but all must support it.
	if alone, among := r.Claims[0].Trials[0].Tests[0], r.Claims[1].Trials[0].Tests[0]; among.High <= alone.High || among.Low != alone.Low {
		t.Errorf("the bounds are %s alone, and %s as one of two", alone.Text(), among.Text())
	}
	if got := r.Claims[2].Verdict(); got != statistics.Inconclusive {
		t.Errorf("a claim about another dataset is %s", got)
	}
	contains(t, written(t, r.Part("all").WriteMarkdown), "it is about other, which this experiment does not run")
}

func TestCompareRefusesOtherSignatures(t *testing.T) {
	log, e := logged(t)
	run := e.Tables[0].Rows[0].Runs[0]
	e.Name, run.ID, e.Tables[0].Rows = "other", "elsewhere", e.Tables[0].Rows[:1]
	must(t, log.SaveExperiment(t.Context(), e), log.Add(t.Context(), runlog.Prepared{Judge: runlog.Judge{Metric: "judge", Signature: "retrained"}}),
		log.Add(t.Context(), runlog.Scored(runlog.Scoring{Run: run.ID, Metric: "judge"}, runlog.Assessment{Signature: "retrained", Scores: run.Scores})))
	var out strings.Builder
	err := Compare(t.Context(), &out, log, Question{Systems: []string{"other/rule", "net dim=5"}, Examples: 1})
	if err == nil || strings.Contains(out.String(), "−20.00") {
		t.Fatalf("got %s", &out)
	}
	contains(t, err.Error(), "refusing to compare Recall on d", "judge|version:1\n  retrained")
}

func TestExamplesHoldTheWidestGaps(t *testing.T) {
	a, b := make([]float64, 1000), make([]float64, 1000)
	b[7], b[500], a[999], b[3] = 2, 9, 5, 1
	if diff := cmp.Diff([]int{500, 999, 7}, widestGaps(a, b, 3)); diff != "" {
		t.Error(diff)
	}
}

func TestGapsBeyondThePagesRoomAreNotMadeUp(t *testing.T) {
	e := explorer{Columns: make([]explorerColumn, 1), Changes: [][][]change{{}, {{{}}}, {{{}}, {{}}}}}
	wanted := e.addGaps(reports.SentenceScores{{{1, 2, math.NaN()}}, {{1, 5, 9}}, {{0, 5, 9}}}, 4)
	if diff := cmp.Diff([][]int{{1}, {1, 0}, {0}}, wanted); diff != "" || e.Changes[2][0][0].Gaps != nil {
		t.Errorf("%s%v", diff, e.Changes)
	}
}

func TestOtherBuildsAndDevicesAreNamed(t *testing.T) {
	_, e := logged(t)
	rows := e.Tables[0].Rows
	rows[0].Runs[0].Build, rows[1].Runs[0].Build, rows[1].Runs[1].Build, rows[3].Runs[1].Build = "v1", "v1", "v1", "failed"
	if notes := summarize(e).Tables[0].Origins(); notes != nil {
		t.Errorf("one build on the processor gives %q", notes)
	}
	rows[1].Runs[2].Build, rows[2].Runs[0].Device = "v2", experiments.CUDA
	contains(t, squeezed(written(t, summarize(e).Part("all").WriteText)),
		"2 different builds", "Build v1: rule, transformer+copy+cover. Build v2: transformer+copy+cover. Run on the device cuda: short.")
}

func TestTheFrontStartsFromTheBestInX(t *testing.T) {
	marks := []mark{{Value: point{1, 9}}, {Value: point{5, 5}}, {Value: point{9, 1}}, {Value: point{5, 3}}}
	got := front(marks, runlog.Column{}, runlog.Column{LowerIsBetter: true})
	if diff := cmp.Diff([]point{{9, 1}, {5, 3}, {5, 5}, {1, 9}}, got.Coords); diff != "" || got.Front != -1 {
		t.Error(diff, got.Front)
	}
}

func TestSlices(t *testing.T) {
	_, e := logged(t)
	// Of the first 25 instances, the 13 even ones have one tuple and share its type.
	short := withLooks(summarize(e).Tables)[0].Rows[2]
	if diff := cmp.Diff([]point{{1, 52}, {2, 48}}, short.sliceMeans("Recall", "record_length")) +
		cmp.Diff([]point{{0, 52}, {1, 48}}, short.sliceMeans("Recall", "unshared_types")); diff != "" {
		t.Error(diff)
	}
}

func TestUnfinishedLearningCountsOnlyAsFarAsItCouldMatter(t *testing.T) {
	f := newFixture(t, testSize)
	seeds := func(right int, dev ...float64) []func(string) {
		return slices.Repeat([]func(string){f.right(right, dev...)}, 3)
	}
	f.add(runlog.Row{System: "learner"}, "{}", seeds(testSize/2, 70, 76, 79.5, 82, 84, 85.5)...)
	f.add(runlog.Row{System: "close"}, "{}", seeds(testSize*6/10)...)
	f.add(runlog.Row{System: "same"}, "{}", seeds(testSize*6/10)...)
	f.add(runlog.Row{System: "far"}, "{}", seeds(testSize)...)
	f.add(runlog.Row{System: "file", OneDraw: true}, "{}", f.right(testSize))
	f.table.Rows[4].Runs[0].Seed = nil
	f.table.Published = []spec.Figure{{System: "close", Score: "Recall", Mean: 64}, {System: "same", Score: "Recall", Mean: 60}}
	e := f.save(runlog.Experiment{})
	for _, c := range []struct {
		better, than string
		margin       float64
		want         string
	}{
		{"far", "learner", 0, "supported"},
		{"learner", "far", 0, "contradicted"},
		{"close", "learner", 0, "inconclusive: longer training could change it"},
		{"close", "same", 0, "no effect"}, // by the published change
		{"same", "close", 0, "inconclusive: it needs more test instances"},
		{"same", "close", 1, "no effect"},
		{"file", "close", 0, "inconclusive: file is one file of outputs"},
	} {
		e.Claims = []spec.Claim{{Better: []string{c.better}, Than: []string{c.than}, Metrics: []string{"Recall"}, Margins: map[string]float64{"Recall": c.margin}}}
		trial := summarize(e).Claims[0].Trials[0]
		if got := fmt.Sprint(trial.Weakest().Verdict, ": ", trial.Reason()); !strings.HasPrefix(got, c.want) {
			t.Errorf("%v: got %s, from %s", c, got, trial.Weakest().Text())
		}
	}
}

func TestRunsAndRatingsAreExported(t *testing.T) {
	_, e := logged(t)
	runs := summarize(e).Part("runs")
	contains(t, squeezed(written(t, runs.WriteText)), "short 1 done 50.00", "short 2 failed – –", "short seed 2 failed: panic: boom")
	contains(t, written(t, runs.WriteCSV), "build,Perplexity,Precision,Recall", "\nd,false,rule,,0,done,,m,{},cpu,bfloat16,,100,100,100", `"'=1+1`)
	contains(t, squeezed(written(t, runs.WriteJSON)), `"system": "waiting", "seed": 1, "id": "9", "state": "planned"`)
	contains(t, written(t, summarize(e).Part("ratings").WriteJSON), "[]")
	e.Tables[0].Generated = true
	contains(t, written(t, summarize(e).Part("claims").WriteCSV), ",generated_data\n", ",true\n")

	contains(t, written(t, reportOf(t, rated(t)).Part("ratings").WriteCSV),
		"Human evaluation,Data,Graded by people,proposed,Style,false,1.75,1.75,1,2.55\n",
		"Human evaluation,Data,Graded by people,proposed,Style,true,4.53,4.53,,\n", "\nAutomatic stand-in", `"'+4.00 [+0.27, +7.73]",4,0.27,7.73`)
}

func TestOneRunIsOneRow(t *testing.T) {
	_, e := logged(t)
	twin := e.Tables[0].Rows[6]
	twin.System, twin.Family, twin.Swept = "net", "net", nil
	e.Tables[0].Rows = append(e.Tables[0].Rows, twin)
	brief := squeezed(written(t, summarize(e).WriteBrief))
	contains(t, brief, "net 20.00±2.00", "= net dim=3", "Width helps supported", "short seed 2 failed", "caveats on them: Scale.")
	if n := strings.Count(brief, "20.00±2.00"); n != 6 {
		t.Errorf("six cells are shown %d times: %s", n, brief)
	}
}
