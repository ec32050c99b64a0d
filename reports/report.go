// Package reports turns a logged experiment into tables and charts.
//
// Every format is drawn from one [Report], which comes from the log alone.
package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Report is an experiment, summarised over seeds.
type Report struct {
	Title  string
	Tables []Table
	// Notes explains the marks and figures that the tables use.
	Notes []string
}

// A Table is the paper's Table 2 for one dataset.
type Table struct {
	Dataset, Title string
	Columns        []runlog.Column
	Rows           []Row
	Judges         []runlog.Judge
	// Failures says which runs failed, and why.
	Failures []string
}

// A Row is one system.
type Row struct {
	System, Block string
	// OpensBlock is set where the block differs from that of the row above.
	OpensBlock           bool
	NeedsReferenceRecord bool
	Swept                []experiments.Setting
	Cells                []Cell
	// Learning has an item for each finished run that chose a checkpoint.
	Learning []Learning
}

// New summarises an experiment.
func New(e runlog.Experiment) Report {
	r := Report{Title: e.Title}
	var rows []Row
	for _, logged := range e.Tables {
		t := newTable(logged)
		r.Tables, rows = append(r.Tables, t), append(rows, t.Rows...)
	}
	r.Notes = notes(rows, e.Precision)
	return r
}

func newTable(logged runlog.Table) Table {
	t := Table{Dataset: logged.Dataset, Title: logged.Title, Columns: logged.Columns, Judges: logged.Judges}
	if logged.Generated && !strings.Contains(t.Title, "generated") {
		t.Title += " (generated data)"
	}
	block := ""
	for _, source := range logged.Rows {
		row := Row{
			System: source.System, Block: source.Block, OpensBlock: source.Block != block,
			NeedsReferenceRecord: source.NeedsReferenceRecord, Swept: source.Swept,
		}
		block = source.Block
		for _, column := range logged.Columns {
			row.Cells = append(row.Cells, newCell(source, column.Name, logged.Published))
		}
		for _, run := range source.Runs {
			if len(run.Dev) > 0 {
				row.Learning = append(row.Learning, learningOf(run.Dev))
			}
			t.Failures = append(t.Failures, failures(source.System, run)...)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func failures(system string, run *runlog.Run) []string {
	if run.Seed != nil {
		system += fmt.Sprintf(" seed %d", *run.Seed)
	}
	var lines []string
	for _, cause := range run.Errors {
		summary, _, _ := strings.Cut(cause, "\n") // The log keeps the stack.
		lines = append(lines, system+" failed: "+summary)
	}
	return lines
}

// heading is a column's title, marked if lower is better.
func heading(c runlog.Column) string {
	if c.LowerIsBetter {
		return c.Title + "↓"
	}
	return c.Title
}

// Label is the system's name with its marks.
func (r Row) Label() string {
	label := r.System
	if r.NeedsReferenceRecord {
		label += " †"
	}
	if r.StillRising() {
		label += " ‡"
	}
	return label
}

// HasPublished says whether any cell has a published figure.
func (r Row) HasPublished() bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Published != nil })
}

// Trained returns the rows that have chosen a checkpoint.
func (t Table) Trained() []Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return len(r.Learning) == 0 })
}

// Audits states the accuracy of each judge that has measured it.
func (t Table) Audits() []string {
	var audits []string
	for _, judge := range t.Judges {
		var checks []string
		for _, check := range judge.Audit {
			checks = append(checks, fmt.Sprintf("%s %.1f", check.Name, check.Value))
		}
		if len(checks) > 0 {
			audits = append(audits, fmt.Sprintf("Judge %s, on the test split: %s.", judge.Metric, strings.Join(checks, ", ")))
		}
	}
	return audits
}

func notes(rows []Row, precision experiments.Precision) []string {
	notes := []string{"Cells are mean±sd over seeds; a system that ran once has no ±. Higher is better, unless marked ↓. " +
		"The human row scores the dataset's own sentences."}
	add := func(applies func(Row) bool, note string) {
		if slices.ContainsFunc(rows, applies) {
			notes = append(notes, note)
		}
	}
	add(func(r Row) bool { return r.NeedsReferenceRecord }, "† Also sees x′, the reference's own record, when it generates.")
	add(Row.StillRising, "‡ The dev score of at least one seed was still rising when training ended.")
	add(func(r Row) bool { return len(r.Learning) > 0 }, fmt.Sprintf("Trained in %s.", precision))
	add(Row.HasPublished, `"published" figures are the paper's, and were not measured here. `+
		"Our judges are not the authors', so content scores compare only loosely.")
	return notes
}
