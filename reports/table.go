package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Table is the paper's Table 2 for one dataset.
type Table struct {
	Dataset, Title string
	Task           corpus.Task
	Generated      bool
	Labels         corpus.Labels
	Columns        []runlog.Column
	Rows           []Row
	Judges         []runlog.Judge
	// Failures says which runs failed or are stale, and which metrics could not be had, and why.
	Failures []string

	Hash      string
	Published []spec.Figure
}

// A Row is one system.
type Row struct {
	runlog.Row
	// Cells has an item for each column.
	Cells []Cell
	// Learning has an item for each finished run that chose a checkpoint.
	Learning []Learning
	// SameAs names the row that has the same runs and stands for this one, which is among its Aliases.
	SameAs  string
	Aliases []string
}

func newTable(logged runlog.Table) Table {
	t := Table{
		Dataset: logged.Dataset, Title: TitleOf(logged.Title, logged.Generated), Task: logged.Task, Generated: logged.Generated,
		Labels: logged.Labels, Columns: logged.Columns, Judges: logged.Judges, Hash: logged.Hash, Published: logged.Published,
	}
	for _, source := range logged.Rows {
		row := Row{Row: source, Learning: learningOf(source)}
		for _, column := range logged.Columns {
			row.Cells = append(row.Cells, newCell(source, column, logged.Published))
		}
		for _, run := range source.Runs {
			t.Failures = append(t.Failures, failures(source.System, run)...)
		}
		t.Rows, t.Failures = append(t.Rows, row), append(t.Failures, trialFailures(source)...)
	}
	t.foldTwins()
	t.Failures = append(t.Failures, lacking(logged.Rows)...)
	for i, c := range t.Columns {
		if c.IsEdited() && slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Cells[i].N < r.Cells[i].Planned }) {
			t.Failures = append(t.Failures, "The scores of "+c.Name+" are stale: its program's files have changed. `ctrltext run` scores the outputs again.")
		}
		t.setDecimals(i)
		t.markBest(i)
	}
	return t
}

// TitleOf labels generated data as such.
func TitleOf(title string, generated bool) string {
	if generated && !strings.Contains(title, "generated") {
		return title + " (generated data)"
	}
	return title
}

func (t Table) setDecimals(column int) {
	var scores []float64
	for _, row := range t.Rows {
		c := row.Cells[column]
		if scores = append(scores, c.Mean); c.Published != nil {
			scores = append(scores, c.Published.Mean)
		}
	}
	d := decimalsFor(scores)
	for _, row := range t.Rows {
		row.Cells[column].Decimals = d
	}
}

func failures(system string, run *runlog.Run) []string {
	var lines []string
	for _, cause := range run.Errors {
		summary, _, _ := strings.Cut(cause, "\n") // The log keeps the stack.
		lines = append(lines, RunName(system, run)+" failed: "+summary)
	}
	if run.State == runlog.Stale {
		lines = append(lines, RunName(system, run)+" is stale: "+cmp.Or(run.Changed, run.Disputed))
	}
	return lines
}

// RunName adds the seed, if there is one.
func RunName(system string, run *runlog.Run) string {
	if run.Seed == nil {
		return system
	}
	return fmt.Sprintf("%s seed %d", system, *run.Seed)
}

// markBest marks the best cells of a column. As in the paper, the block of
// reference baselines does not compete: each of them gives up one of the two goals.
// Nor do the points of a sweep, as the best of them would be chosen on test.
func (t Table) markBest(column int) {
	var cells []*Cell
	var merits []float64
	for _, row := range t.Distinct() {
		if c := &row.Cells[column]; c.N > 0 && row.System != spec.Human && len(row.Swept) == 0 && !row.Misfits() && !strings.HasPrefix(row.Block, "Reference") {
			cells, merits = append(cells, c), append(merits, Merit(t.Columns[column], c.Decimals.Round(c.Mean)))
		}
	}
	if len(cells) < 2 {
		return
	}
	best := slices.Max(merits)
	for i, c := range cells {
		c.Best = merits[i] == best
	}
}

// Merit turns a score, or a change in one, so that more is better.
func Merit(c runlog.Column, value float64) float64 {
	if c.LowerIsBetter {
		return -value
	}
	return value
}

// Heading is a column's title, with the direction that is better.
func Heading(c runlog.Column) string {
	if c.LowerIsBetter {
		return c.Title + "↓"
	}
	return c.Title + "↑"
}

// RowIndex is -1 for a system that has no row.
func (t Table) RowIndex(system string) int {
	return slices.IndexFunc(t.Rows, func(r Row) bool { return r.System == system })
}

// Row finds a system's row.
func (t Table) Row(system string) (Row, bool) {
	i := t.RowIndex(system)
	if i < 0 {
		return Row{}, false
	}
	return t.Rows[i], true
}

// Column returns the index of a score, or -1.
func (t Table) Column(name string) int {
	return slices.IndexFunc(t.Columns, func(c runlog.Column) bool { return c.Name == name })
}

// ColumnsOf returns the indices of the scores that measure any of some aspects.
func (t Table) ColumnsOf(aspects ...experiments.Aspect) []int {
	var indices []int
	for i, c := range t.Columns {
		if slices.Contains(aspects, c.Aspect) {
			indices = append(indices, i)
		}
	}
	return indices
}

// Label is the system's name with its marks.
func (r Row) Label() string {
	label := r.System
	if r.NeedsReferenceRecord {
		label += " †"
	}
	if len(r.Departures) > 0 {
		label += " " + DepartureMark
	}
	if r.Misfits() {
		label += " " + MisfitMark
	}
	if r.StillRising() {
		label += " ‡"
	}
	return label
}

// MisfitMark follows the name of a system whose outputs seem to answer other inputs.
const MisfitMark = "§"

// Misfits says whether those of any of its runs do.
func (r Row) Misfits() bool {
	return slices.ContainsFunc(r.Runs, func(run *runlog.Run) bool { return run.Misfit })
}

// HasPublished says whether any cell has a published figure.
func (r Row) HasPublished() bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Published != nil })
}

// Shown returns the run whose sentences stand for the row: the first that has all
// its scores. It is nil if none has.
func (r Row) Shown() *runlog.Run {
	for _, run := range r.Runs {
		if r.IsScored(run) {
			return run
		}
	}
	return nil
}

// IsScored says whether a run of the row has all its scores.
func (r Row) IsScored(run *runlog.Run) bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool {
		_, scored := run.Scores[c.score]
		return c.Applies() && !scored
	})
}

// Scores lays the table out, in its blocks.
func (t Table) Scores() Grid {
	g := Grid{Header: []string{"System"}, TextWidths: []int{LabelWidth}}
	for _, c := range t.Columns {
		g.Header = append(g.Header, Heading(c))
	}
	block := ""
	for _, row := range t.Distinct() {
		if row.Block != block {
			block = row.Block
			g.Lines = append(g.Lines, g.opening(block))
		}
		ours, theirs := Line{Fields: []Field{{Text: row.Label(), Aside: row.Also()}}}, Line{Kind: PublishedLine, Fields: Plain(PublishedLabel)}
		for _, c := range row.Cells {
			ours.Fields = append(ours.Fields, Field{Text: c.Text(), Aside: c.Shortfall(), Best: c.Best})
			theirs.Fields = append(theirs.Fields, Field{Text: c.PublishedText()})
		}
		if g.Lines = append(g.Lines, ours); row.HasPublished() {
			g.Lines = append(g.Lines, theirs)
		}
	}
	return g
}
