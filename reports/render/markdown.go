package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
)

type markdown struct{ text strings.Builder }

var (
	// Brackets make a link only with what follows them, and < a tag only before a name.
	markdownInline = regexp.MustCompile("[\\\\`*_>&|~#$]|\\][(\\[:]|<[\\pL/!?]")
	markdownList   = regexp.MustCompile(`^(\d*)([-+.)])(\s|-|$)`)
)

func escapeMarkdown(text string) string {
	text = markdownInline.ReplaceAllString(strings.Join(words(text), " "), `\$0`)
	return markdownList.ReplaceAllString(text, `$1\$2$3`)
}

func (m *markdown) heading(level int, text string) {
	fmt.Fprintf(&m.text, "%s %s\n\n", strings.Repeat("#", level), escapeMarkdown(text))
}

func (m *markdown) print(paragraphs ...string) {
	for _, p := range paragraphs {
		m.text.WriteString(escapeMarkdown(p) + "\n\n")
	}
}

func (m *markdown) verbatim(lines ...string) {
	for _, line := range lines {
		m.text.WriteString("    " + strings.Join(words(line), " ") + "\n")
	}
	if len(lines) > 0 {
		m.text.WriteString("\n")
	}
}

func (m *markdown) grid(g reports.Grid) {
	m.line(reports.Line{Fields: reports.Plain(g.Header...)})
	m.text.WriteString("|" + strings.Repeat(" --- |", len(g.TextWidths)) + strings.Repeat(" ---: |", len(g.Header)-len(g.TextWidths)) + "\n")
	for _, line := range g.Lines {
		m.line(line)
	}
	m.text.WriteString("\n")
}

func (m *markdown) line(line reports.Line) {
	for _, f := range line.Fields {
		text := escapeMarkdown(f.Text)
		switch {
		case text == "":
		case f.Best || line.Kind == reports.BlockLine:
			text = "**" + text + "**"
		case line.Kind == reports.PublishedLine:
			text = "*" + text + "*"
		}
		if f.Aside != "" {
			text += " (" + escapeMarkdown(f.Aside) + ")"
		}
		m.text.WriteString("| " + text + " ")
	}
	m.text.WriteString("|\n")
}

func (m *markdown) flush(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimSuffix(m.text.String(), "\n"))
	return err
}
