package render

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Limits on what a page holds for its scripts, which is most of its size.
const (
	// maxPicked bounds the systems that it can compare, since pairs grow as its square.
	maxPicked = 120
	// gapsShown is how many sentences each pair of systems brings for each score.
	gapsShown = 3
	// The tables share the outputs to browse, and those on which systems differ most.
	maxOutputs, maxGapOutputs = 9000, 6000
	// Each table has this many examples to browse, if its test split does.
	minExamples, maxExamples = 12, 600
)

// An explorer is what the page's scripts know of one table. Rows are its distinct ones.
type explorer struct {
	Dataset  string           `json:"dataset"`
	Title    string           `json:"title"`
	Task     corpus.Task      `json:"task"`
	TestSize int              `json:"testSize"`
	Columns  []explorerColumn `json:"columns"`
	Systems  []explorerSystem `json:"systems"`
	// Changes[b][a] is from system a to system b, for each a below b.
	Changes [][][]change `json:"changes"`
	// Examples goes by position in the test split, and Drawn lists a random sample that has every system's output.
	Examples map[int]*example `json:"examples"`
	Drawn    []int            `json:"drawn"`
}

type explorerColumn struct {
	Name          string           `json:"name"`
	Heading       string           `json:"heading"`
	Summary       string           `json:"summary"`
	LowerIsBetter bool             `json:"lowerIsBetter"`
	Decimals      reports.Decimals `json:"decimals"`
	Forest        *plot            `json:"forest"`
}

type explorerSystem struct {
	Name     string            `json:"name"`
	Label    string            `json:"label"`
	About    string            `json:"about"`
	Color    string            `json:"color"`
	Shape    string            `json:"shape"`
	Shown    string            `json:"shown"` // the run that the examples come from, if there is one
	Doubt    string            `json:"doubt"`
	Marks    []string          `json:"marks"`
	Cells    []string          `json:"cells"`
	Settings map[string]string `json:"settings"`
}

// A change is a [reports.Change] with the digits that the page shows.
type change struct {
	Lack string `json:"lack,omitempty"`
	// Interval is its low end, the change and its high end.
	Interval   []float64 `json:"interval,omitempty"`
	Clear      bool      `json:"clear,omitempty"`
	Statistics []string  `json:"statistics,omitempty"`
	// Gaps is nil if the page has no room for them.
	Gaps []gap `json:"gaps,omitzero"`
}

// A gap is a test instance on which two systems differ, with the score of each.
type gap struct {
	Position int       `json:"at"`
	Scores   [2]string `json:"scores"`
}

// explore takes a share of the room for examples, as one of some tables.
func (t table) explore(ctx context.Context, log *runlog.Log, tables int) (e explorer, err error) {
	t.Table.Rows, t.Rows = t.Distinct(), t.drawn()
	e = explorer{Dataset: t.Dataset, Title: t.Title, Task: t.Task, Changes: t.changes()}
	for c, column := range t.Columns {
		e.Columns = append(e.Columns, explorerColumn{
			column.Name, reports.Heading(column), column.Summary, column.LowerIsBetter, t.Rows[0].Cells[c].Decimals, forest(column),
		})
	}
	for _, row := range t.Rows {
		s := explorerSystem{
			Name: row.System, Label: row.Label(), About: about(t.Table, row.Row), Color: row.Look.Color, Shape: row.Look.Shape,
			Doubt: row.Doubt(), Marks: row.Marks(), Settings: row.Settings(),
		}
		if run := row.Shown(); run != nil {
			s.Shown = reports.RunName(row.System, run)
		}
		for _, cell := range row.Cells {
			s.Cells = append(s.Cells, cell.Text())
		}
		e.Systems = append(e.Systems, s)
	}

	scores, scoresErr := t.SentenceScores(ctx, log)
	if e.TestSize, err = log.TestSize(ctx, t.Hash); err != nil || scoresErr != nil {
		return e, cmp.Or(err, scoresErr)
	}
	n := min(max(maxOutputs/tables/len(t.Rows), minExamples), maxExamples, e.TestSize)
	e.Drawn = corpus.Order(e.TestSize, 1)[:n]
	wanted := e.addGaps(scores, maxGapOutputs/tables)
	for r := range wanted {
		wanted[r] = append(wanted[r], e.Drawn...)
	}
	e.Examples, err = t.examples(ctx, log, wanted)
	return e, err
}

func (t table) changes() [][][]change {
	all := make([][][]change, min(len(t.Rows), maxPicked))
	for b := range all {
		all[b] = make([][]change, b)
		for a := range b {
			for _, m := range newPair(t.Table, t.Rows[a].Row, t.Table, t.Rows[b].Row).measures {
				c := change{Lack: m.Lack}
				if round := m.Decimals.Round; m.Lack == "" {
					c.Interval, c.Clear, c.Statistics = []float64{round(m.Low), round(m.Change.Change), round(m.High)}, m.P < statistics.Level, m.Statistics()
				}
				all[b][a] = append(all[b][a], c)
			}
		}
	}
	return all
}

// addGaps finds those that the command prints, until they need a number of outputs. Neighbouring rows
// come first, since they are the ablations of one another. It returns the positions that each row must show.
func (e explorer) addGaps(scores reports.SentenceScores, room int) (wanted [][]int) {
	wanted = make([][]int, len(scores))
	for apart := 1; apart < len(e.Changes); apart++ {
		for a, b := 0, apart; b < len(e.Changes) && room > 0; a, b = a+1, b+1 {
			for c := range min(len(scores[a]), len(scores[b])) {
				gaps, text := []gap{}, e.Columns[c].Decimals.Text
				for _, at := range widestGaps(scores[a][c], scores[b][c], gapsShown) {
					gaps = append(gaps, gap{at, [2]string{text(scores[a][c][at]), text(scores[b][c][at])}})
					wanted[a], wanted[b], room = append(wanted[a], at), append(wanted[b], at), room-2
				}
				e.Changes[b][a][c].Gaps = gaps
			}
		}
	}
	return wanted
}

// widestGaps returns up to n positions at which two lists differ, the widest first.
func widestGaps(a, b []float64, n int) []int {
	gap := func(i int) float64 { return math.Abs(a[i] - b[i]) }
	var widest []int
	for i := range min(len(a), len(b)) {
		place := len(widest)
		for place > 0 && gap(i) > gap(widest[place-1]) {
			place--
		}
		if place < n && gap(i) > 0 {
			widest = slices.Insert(widest, place, i)[:min(n, len(widest)+1)]
		}
	}
	return widest
}
