package reports

import (
	"io"
	"strings"
)

// WriteText writes the report for a terminal.
func (r Report) WriteText(w io.Writer) error {
	var out terminal
	out.print(r.Title)
	for _, t := range r.Tables {
		out.print("", t.Title)
		out.scores(t)
		var training [][]string
		for _, row := range t.Trained() {
			training = append(training, row.Training())
		}
		if len(training) > 0 {
			out.table(trainingHeader, training)
		}
		out.print(t.Failures...)
		out.print(t.Audits()...)
		for _, judge := range t.Judges {
			out.print(judge.Signature)
		}
	}
	out.print("")
	out.print(r.Notes...)
	return out.flush(w)
}

func (t *terminal) scores(table Table) {
	header := []string{"System"}
	for _, column := range table.Columns {
		header = append(header, wrap(heading(column), cellWidth))
	}
	var lines [][]string
	add := func(label string, cells []Cell, text func(Cell) string) {
		line := make([]string, len(header))
		line[0] = label
		for i, cell := range cells {
			line[i+1] = text(cell)
		}
		lines = append(lines, line)
	}
	for _, row := range table.Rows {
		if row.OpensBlock {
			add(wrap("── "+row.Block, labelWidth), nil, nil)
		}
		add(wrap(row.Label(), labelWidth), row.Cells, func(c Cell) string { return strings.TrimSpace(c.Text() + "\n" + c.Shortfall()) })
		if row.HasPublished() {
			add("  published", row.Cells, Cell.PublishedText)
		}
	}
	t.table(header, lines)
}
