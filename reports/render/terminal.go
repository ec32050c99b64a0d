package render

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/ctrltext/ctrltext/reports"
)

// Widths in the terminal, in characters.
const (
	lineWidth   = 100
	headerWidth = 11 // of a column of figures
)

// A terminal collects text and tables, and keeps the first errors for the end.
type terminal struct {
	text bytes.Buffer
	err  error
}

func (t *terminal) heading(level int, text string) {
	if level > 1 {
		t.print("")
	}
	t.print(text)
}

// print writes each paragraph, wrapped.
func (t *terminal) print(paragraphs ...string) {
	for _, p := range paragraphs {
		t.text.WriteString(wrap(p, lineWidth) + "\n")
	}
}

func (t *terminal) verbatim(lines ...string) { t.print(lines...) }

// grid writes the columns that do not fit in a further table, under the same labels.
func (t *terminal) grid(g reports.Grid) {
	columns := make([][]string, len(g.Header))
	for i := range columns {
		columns[i] = terminalColumn(g, i)
	}
	labels, figures := columns[:len(g.TextWidths)], columns[len(g.TextWidths):]
	for more := true; more; more = len(figures) > 0 {
		n := len(figures)
		for n > 1 && widthOf(slices.Concat(labels, figures[:n])) > lineWidth {
			n--
		}
		t.table(slices.Concat(labels, figures[:n]), len(labels))
		figures = figures[n:]
	}
}

// terminalColumn returns a column's header, and then its fields.
func terminalColumn(g reports.Grid, i int) []string {
	width, header := lineWidth, headerWidth
	if g.IsText(i) {
		width, header = g.TextWidths[i], g.TextWidths[i]
	}
	column := []string{wrap(g.Header[i], header)}
	for _, line := range g.Lines {
		f := line.Fields[i]
		text := wrap(f.Text, width)
		switch {
		case f.Best:
			text += "*"
		case !g.IsText(i):
			text += " " // keeps the digits in line with starred ones
		case i == 0 && line.Kind == reports.BlockLine:
			text = wrap("── "+f.Text, width)
		case i == 0 && line.Kind == reports.PublishedLine:
			text = "  " + text
		}
		if f.Aside != "" {
			text += "\n" + wrap(f.Aside, width)
		}
		column = append(column, text)
	}
	return column
}

// widthOf measures columns side by side, each with its padding.
func widthOf(columns [][]string) int {
	total := 0
	for _, column := range columns {
		widest := 0
		for line := range strings.SplitSeq(strings.Join(column, "\n"), "\n") {
			widest = max(widest, utf8.RuneCountInString(line))
		}
		total += 1 + widest
	}
	return total
}

// table aligns the first columns to the left, and the others to the right.
func (t *terminal) table(columns [][]string, left int) {
	align := tw.CellAlignment{Global: tw.AlignRight, PerColumn: slices.Repeat([]tw.Align{tw.AlignLeft}, left)}
	table := tablewriter.NewTable(&t.text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.Border{Left: tw.Off, Right: tw.Off, Top: tw.On, Bottom: tw.On},
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithPadding(tw.Padding{Left: " ", Overwrite: true}),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(align),
		tablewriter.WithRowAlignmentConfig(align),
		tablewriter.WithTrimSpace(tw.Off),
	)
	rows := make([][]string, len(columns[0]))
	for _, column := range columns {
		for i, text := range column {
			rows[i] = append(rows[i], text)
		}
	}
	// A part of a wide table may have none of a row's published figures.
	rows = reports.Filter(rows, func(row []string) bool {
		return strings.TrimRight(strings.Join(row, ""), " ") != "  "+reports.PublishedLabel
	})
	table.Header(rows[0])
	t.err = errors.Join(t.err, table.Bulk(rows[1:]), table.Render())
}

func (t *terminal) flush(w io.Writer) error {
	if t.err != nil {
		return t.err
	}
	_, err := t.text.WriteTo(w)
	return err
}

// words splits text at white space, and at the control characters that a terminal
// or a typesetter would obey.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

// wrap breaks text at spaces.
func wrap(text string, width int) string {
	var lines []string
	for _, word := range words(text) {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// WriteGrid writes one table for a terminal.
func WriteGrid(w io.Writer, g reports.Grid) error {
	var out terminal
	out.grid(g)
	return out.flush(w)
}
