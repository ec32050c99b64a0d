package render

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// awkward is markup in each format.
const awkward = `=1+1 </script><b>"__f__alert(1)__f__" 50% & _x_ | \def {a} $#^~ [*] λ é 日本`

const testSize = 50

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func curve(values ...float64) []runlog.Point {
	points := make([]runlog.Point, len(values))
	for i, v := range values {
		points[i] = runlog.Point{Source: runlog.FromDev, Curve: runlog.Overall, Update: 100 * (i + 1), Value: v}
	}
	return points
}

// A fixture writes a log whose table is as wide as the paper's widest.
type fixture struct {
	t     *testing.T
	log   *runlog.Log
	data  *corpus.Dataset
	table runlog.Table
	// finish holds what becomes of each run, once it is planned.
	finish []func()
}

// right is the fate of a run that gets its first n outputs right, and scores their share.
func (f *fixture) right(n int, dev ...float64) func(id string) {
	return func(id string) {
		a := runlog.Assessment{Signature: "judge|version:1", Scores: map[string]float64{}}
		var outputs []corpus.Sentence
		for i, in := range f.data.Test {
			text, v := "Ann had 7 points "+awkward, experiments.Verdict{Stats: []float64{0, 1}}
			v.Findings = []experiments.Finding{{Kind: experiments.Missing, Tuple: in.Record[0]}, {Kind: experiments.Stale, Tuple: in.ReferenceRecord[0], Places: []int{2}}}
			if i < n {
				text, v.Stats[0] = "Ann had "+in.Record[0].Value+" points", 1
				v.Findings = []experiments.Finding{{Kind: experiments.Stated, Tuple: in.Record[0], Places: []int{2}}}
			}
			outputs, a.Verdicts = append(outputs, corpus.Fields(text)), append(a.Verdicts, v)
		}
		var scores []experiments.Score
		for _, c := range f.table.Columns {
			a.Scores[c.Name] = 100 * float64(n) / float64(len(f.data.Test))
			scores = append(scores, experiments.Score{Name: c.Name, Value: func(sum []float64) float64 { return 100 * sum[0] / sum[1] }})
		}
		runs.AddDetails(&a, scores, f.table.Task, f.data.Test)
		must(f.t, f.log.Add(f.t.Context(), runlog.Finished{Run: id, Result: runlog.Result{Outputs: outputs, Curves: curve(dev...)}}),
			f.log.Add(f.t.Context(), runlog.Scored(runlog.Scoring{Run: id, Metric: "judge"}, a)))
	}
}

func (f *fixture) add(row runlog.Row, settings string, fates ...func(id string)) {
	row.Family, row.Summary = cmp.Or(row.Family, row.System), "A method."
	for i, fate := range fates {
		run := &runlog.Run{Precision: experiments.BFloat16, ID: fmt.Sprint(len(f.finish)), Method: "m", Device: experiments.CPU, Settings: []byte(settings)}
		if !row.NeedsReferenceRecord {
			run.Seed = new(uint64(i + 1))
		}
		row.Runs, f.finish = append(row.Runs, run), append(f.finish, func() { fate(run.ID) })
	}
	f.table.Rows = append(f.table.Rows, row)
}

// newFixture returns a table with no rows yet, on a test split of some size.
func newFixture(t *testing.T, size int) *fixture {
	log, err := runlog.Create(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	f := &fixture{t: t, log: log, data: &corpus.Dataset{Hash: "h"}, table: runlog.Table{
		Dataset: "d", Title: "Data", Hash: "h", Task: corpus.Describe, Labels: corpus.Labels{"PTS": "points"},
		Published: []spec.Figure{{System: "transformer+copy+cover", Score: "Recall", Mean: 74.35, SD: new(1.22)}},
	}}
	for i := range size {
		record := corpus.Record{{Type: "PTS", Value: fmt.Sprint(100 + i)}, {Type: "NAME", Value: "Ann"}}
		f.data.Test = append(f.data.Test, corpus.Instance{Input: corpus.Input{
			ID:     corpus.ID("test", i),
			Record: record[:1+i%2], Reference: corpus.Fields("Bob had 7 points"), ReferenceRecord: corpus.Record{{Type: "PTS", Value: "7"}},
		}})
	}
	for _, name := range []string{"Recall", "Precision", "Style BLEU", "Style BLEU (released)", "Verbatim", "Perplexity"} {
		f.table.Columns = append(f.table.Columns, runlog.Column{Name: name, Title: name, Metric: "judge", LowerIsBetter: name == "Perplexity"})
	}
	f.table.Columns[0].Aspect, f.table.Columns[2].Aspect = experiments.Content, experiments.Style
	f.table.Columns[0].Summary = "What is stated."
	return f
}

// save plans an experiment of the table, does its new runs, and reads it back.
func (f *fixture) save(e runlog.Experiment) runlog.Experiment {
	ctx := f.t.Context()
	e.Name, e.Tables = "my trial", []runlog.Table{f.table}
	judge := runlog.Judge{Metric: "judge", Signature: "judge|version:1", Audit: []experiments.Check{{Name: "recall", Value: 88.25}}}
	must(f.t, f.log.SaveInstances(ctx, f.data), f.log.Add(ctx, runlog.Prepared{Judge: judge}), f.log.SaveExperiment(ctx, e))
	for i, finish := range f.finish {
		finish()
		f.finish[i] = func() {}
	}
	e, err := f.log.Experiment(ctx, e.Name)
	must(f.t, err)
	return e
}

// logged returns a log and its experiment, which has a row of each kind.
func logged(t *testing.T) (*runlog.Log, runlog.Experiment) {
	f := newFixture(t, testSize)
	planned := func(string) {}
	failed := func(id string) {
		must(t, f.log.Add(t.Context(), runlog.Stopped{Run: id, State: runlog.Failed, Cause: "panic: boom\nthe stack"}))
	}
	swept := func(dim string) runlog.Row {
		return runlog.Row{System: "net dim=" + dim, Family: "net", Block: "Ours", Swept: []spec.Setting{{Key: "dim", Value: []byte(dim)}}}
	}
	f.add(runlog.Row{System: "rule", Block: "Reference baselines", NeedsReferenceRecord: true}, `{}`, f.right(50))
	f.add(runlog.Row{System: "transformer+copy+cover", Block: "Ours"}, `{}`, f.right(44, 87, 90), f.right(45, 87.1, 90), f.right(46, 86.9, 90))
	f.add(runlog.Row{System: "short", Block: "Ours"}, `{}`, f.right(25), failed, planned)
	f.add(runlog.Row{System: "broken", Block: "Ours"}, `{}`, planned, failed)
	f.add(runlog.Row{System: "waiting", Block: "Ours"}, `{}`, planned)
	f.add(runlog.Row{System: awkward, Block: awkward}, `{}`, f.right(11))
	f.add(swept("3"), `{"dim":3,"rate":1}`, f.right(9), f.right(10), f.right(11))
	f.add(swept("5"), `{"dim":5,"rate":1}`, f.right(39), f.right(40), f.right(41))

	return f.log, f.save(runlog.Experiment{
		Title: awkward, Precision: experiments.BFloat16,
		Claims:  []spec.Claim{{Says: "Width helps", Better: []string{"net dim=5"}, Than: []string{"net dim=3"}, Metrics: []string{"Recall"}}},
		Caveats: []spec.Caveat{{Topic: "Scale", Text: "Ours is smaller."}, {Topic: "Elsewhere", Dataset: "other"}},
	})
}

// squeezed puts one space between words.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// summarize leaves out the study.
func summarize(e runlog.Experiment) Report { return Report{Report: reports.Summarize(e)} }
