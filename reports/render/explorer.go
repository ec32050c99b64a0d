package render

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// maxPicked bounds the systems that a page can compare, since pairs grow as its square.
const maxPicked = 120

// An explorer is what the page's scripts know of one table.
type explorer struct {
	Title    string             `json:"title"`
	Task     corpus.Task        `json:"task"`
	TestSize int                `json:"testSize"`
	Columns  []runlog.Column    `json:"columns"`
	Headings []string           `json:"headings"`
	Decimals []reports.Decimals `json:"decimals"`
	Systems  []explorerSystem   `json:"systems"`
	// Changes[b][a] is from system a to system b, for each a below b.
	Changes  [][][]reports.Change `json:"changes"`
	Examples []example            `json:"examples"`
}

type explorerSystem struct {
	Name     string            `json:"name"`
	Shown    string            `json:"shown"` // the run that the examples come from
	Doubt    string            `json:"doubt"`
	Cells    []string          `json:"cells"`
	Settings map[string]string `json:"settings"`
}

// explore reads about as many examples as hold a number of outputs.
func (t table) explore(ctx context.Context, log *runlog.Log, outputs int) (e explorer, err error) {
	e = explorer{Title: t.Title, Task: t.Task, Columns: t.Columns}
	for c, column := range t.Columns {
		e.Headings, e.Decimals = append(e.Headings, reports.Heading(column)), append(e.Decimals, t.Rows[0].Cells[c].Decimals)
	}
	for _, row := range t.Rows {
		s := explorerSystem{Name: row.System, Doubt: row.Doubt(), Settings: row.Settings()}
		if run := row.Shown(); run != nil {
			s.Shown = reports.RunName(row.System, run)
		}
		for _, cell := range row.Cells {
			s.Cells = append(s.Cells, cell.Text())
		}
		e.Systems = append(e.Systems, s)
	}
	e.Changes = make([][][]reports.Change, min(len(t.Rows), maxPicked))
	for b := range e.Changes {
		for a := range b {
			e.Changes[b] = append(e.Changes[b], newPair(t.Table, t.Rows[a].Row, t.Table, t.Rows[b].Row).changes())
		}
	}
	if e.TestSize, err = log.TestSize(ctx, t.Hash); err == nil {
		e.Examples, err = t.examples(ctx, log, e.TestSize, outputs)
	}
	return e, err
}

// changes drops the digits that the page would not show.
func (p pair) changes() []reports.Change {
	changes := make([]reports.Change, len(p.measures))
	for i, m := range p.measures {
		c := &m.Difference
		for _, value := range []*float64{&c.Change, &c.Low, &c.High, &c.SeedError, &c.SamplingError} {
			*value = m.Decimals.Round(*value)
		}
		changes[i] = m.Change
	}
	return changes
}
