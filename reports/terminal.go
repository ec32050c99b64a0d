package reports

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Widths in the terminal, in characters.
const (
	lineWidth  = 100
	labelWidth = 26
	cellWidth  = 10
)

// A terminal collects text and tables, and keeps the first errors for the end.
type terminal struct {
	text bytes.Buffer
	err  error
}

// print writes each paragraph, wrapped.
func (t *terminal) print(paragraphs ...string) {
	for _, p := range paragraphs {
		t.text.WriteString(wrap(p, lineWidth) + "\n")
	}
}

// table writes labels in the first column, and figures in the others.
func (t *terminal) table(header []string, rows [][]string) {
	align := tw.CellAlignment{Global: tw.AlignRight, PerColumn: []tw.Align{tw.AlignLeft}}
	table := tablewriter.NewTable(&t.text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.Border{Left: tw.Off, Right: tw.Off, Top: tw.On, Bottom: tw.On},
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(align),
		tablewriter.WithRowAlignmentConfig(align),
		tablewriter.WithTrimSpace(tw.Off),
	)
	table.Header(header)
	t.err = errors.Join(t.err, table.Bulk(rows), table.Render())
}

func (t *terminal) flush(w io.Writer) error {
	if t.err != nil {
		return t.err
	}
	_, err := t.text.WriteTo(w)
	return err
}

// wrap breaks text at spaces.
func wrap(text string, width int) string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
