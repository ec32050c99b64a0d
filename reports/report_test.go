package reports

import (
	"encoding/json"
	"errors"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func curve(values ...float64) []runlog.Point {
	points := make([]runlog.Point, len(values))
	for i, v := range values {
		points[i] = runlog.Point{Update: 100 * (i + 1), Value: v}
	}
	return points
}

// experiment is as wide as the paper's widest table, and has a row of each kind.
func experiment() runlog.Experiment {
	t := runlog.Table{
		Dataset: "d", Title: "Data",
		Published: []experiments.Figure{{System: "transformer+copy+cover", Score: "Recall", Mean: 74.35, SD: new(1.22)}},
		Judges:    []runlog.Judge{{Metric: "extractor", Signature: "extractor|version:1", Audit: []experiments.Check{{Name: "recall", Value: 88.25}}}},
	}
	for _, name := range []string{"Precision", "Recall", "Style BLEU", "Style BLEU (released)", "Verbatim", "Perplexity"} {
		t.Columns = append(t.Columns, runlog.Column{Name: name, Title: name, Metric: "extractor", LowerIsBetter: name == "Perplexity"})
	}
	t.Columns[0].Aspect, t.Columns[2].Aspect = experiments.Content, experiments.Style
	done := func(score float64, dev ...float64) *runlog.Run {
		run := &runlog.Run{State: runlog.Done, Scores: map[string]float64{}, Dev: curve(dev...)}
		for _, c := range t.Columns {
			run.Scores[c.Name] = score
		}
		return run
	}
	failed := &runlog.Run{State: runlog.Failed, Seed: new(uint64(2)), Errors: []string{"panic: boom\nthe stack"}}
	t.Rows = []runlog.Row{
		{System: "rule", NeedsReferenceRecord: true, Runs: []*runlog.Run{done(100)}},
		{System: "transformer+copy+cover", Block: "Ours", Runs: []*runlog.Run{done(71, 5, 9), done(73, 9, 5), done(75, 9, 9)}},
		{System: "short", Block: "Ours", Runs: []*runlog.Run{done(50), failed, {State: runlog.Planned}}},
		{System: "broken", Runs: []*runlog.Run{{State: runlog.Running}, failed}},
		{System: "waiting", Runs: []*runlog.Run{{State: runlog.Planned}}},
	}
	return runlog.Experiment{Title: "Title", Precision: experiments.BFloat16, Tables: []runlog.Table{t}}
}

func render(t *testing.T, e runlog.Experiment, script string) (text, page, array string) {
	var out [3]strings.Builder
	r := New(e)
	if err := errors.Join(r.WriteText(&out[0]), r.WriteHTML(&out[1], []byte(script)), r.WriteJSON(&out[2])); err != nil {
		t.Fatal(err)
	}
	return out[0].String(), out[1].String(), out[2].String()
}

func TestTextAndPageSayTheSame(t *testing.T) {
	text, page, _ := render(t, experiment(), "")
	page = html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, " "))
	for _, shown := range []string{text, page} {
		shown = strings.Join(strings.Fields(shown), " ")
		for _, want := range []string{
			"rule † 100.00 100.00", "Ours transformer+copy+cover ‡ 73.00±2.00", "published 74.35±1.22 short 50.00", "1/3 seeds",
			"broken failed", "waiting pending", "short seed 2 failed: panic: boom broken", "Perplexity↓",
			"transformer+copy+cover 200 200, 100, 100 9.0‡, 9.0, 9.0", "recall 88.2", "extractor|version:1", "compare only loosely", "bfloat16",
		} {
			if !strings.Contains(shown, want) {
				t.Errorf("no %q in %s", want, shown)
			}
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if n := utf8.RuneCountInString(line); n > 100 {
			t.Fatalf("a line has %d columns:\n%s", n, text)
		}
	}
}

func TestJSONHasOnlyMeasuredCells(t *testing.T) {
	_, _, array := render(t, experiment(), "")
	var cells []jsonCell
	if err := json.Unmarshal([]byte(array), &cells); err != nil || len(cells) != 3*6 {
		t.Fatalf("got %d cells, %v", len(cells), err)
	}
	if c := cells[7]; c.Metric != "Recall" || c.Mean != 73 || c.SD != 2 || c.N != 3 || c.Published.Mean != 74.35 {
		t.Errorf("got %+v", c)
	}
	if c := cells[12]; c.N != 1 || c.Planned != 3 || c.SD != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `</script><b>"__f__alert(1)__f__" 50% & _x_`
	e := experiment()
	e.Title, e.Tables[0].Rows[0].System, e.Tables[0].Columns[0].Title = name, name, name
	_, page, _ := render(t, e, "var echarts;")
	if strings.Contains(page, "<b>") || strings.Count(page, "</script>") != 2 {
		t.Errorf("a name became markup:\n%s", page)
	}
	var options struct{ Series []struct{ Name string } }
	attribute := regexp.MustCompile(`data-options="([^"]*)"`).FindStringSubmatch(page)[1]
	if err := json.Unmarshal([]byte(html.UnescapeString(attribute)), &options); err != nil || len(options.Series) != 3 || options.Series[0].Name != name {
		t.Errorf("got the series %q, %v", options.Series, err)
	}
}

func TestScriptIsInlinedOrPinned(t *testing.T) {
	if _, page, _ := render(t, experiment(), "if (a < b) {}"); !strings.Contains(page, "<script>if (a < b) {}</script>") || strings.Contains(page, "src=") {
		t.Error("the script is not inlined")
	}
	if _, page, _ := render(t, experiment(), ""); !strings.Contains(page, `echarts.min.js" integrity="sha256-EVZC`) {
		t.Error("the script is not linked with its hash")
	}
}

func TestStillRising(t *testing.T) {
	for _, c := range []struct {
		dev    []float64
		chosen int
		rising bool
	}{
		{[]float64{50}, 100, false},
		{[]float64{50, 60, 70, 71.5}, 400, true},
		{[]float64{50, 60, 70, 70.9}, 400, false},
		{[]float64{50, 80, 60, 70}, 200, false},
		{[]float64{1, 2, 3, 4, 5, 6, 9, 5}, 700, true},
		{[]float64{1, 2, 3, 4, 5, 9, 9, 9}, 600, false},
	} {
		if got := learningOf(curve(c.dev...)); got.Chosen != c.chosen || got.Rising != c.rising || got.Updates != 100*len(c.dev) {
			t.Errorf("%v: got %+v", c.dev, got)
		}
	}
}
