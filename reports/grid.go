package reports

import "slices"

// LabelWidth is the room for a system's name, in characters.
const LabelWidth = 26

// PublishedLabel starts each [PublishedLine].
const PublishedLabel = "published"

// A Grid is a table as every format lays it out. Its text is never markup.
type Grid struct {
	Header []string
	// TextWidths has an item for each of the leading columns that hold text: the
	// characters at which to wrap it. The other columns hold figures.
	TextWidths []int
	// Each line has a field for each column.
	Lines []Line
}

// A Line is one row of a grid.
type Line struct {
	Kind   LineKind
	Fields []Field
}

// LineKind says how a line is set off. The zero value is an ordinary line.
type LineKind string

// The kinds of line.
const (
	BlockLine     LineKind = "block"     // opens a block, and has only its name
	PublishedLine LineKind = "published" // a paper's figures for the line above
	TotalLine     LineKind = "total"     // sums up the lines above
)

// A Field is one place in a grid.
type Field struct {
	Text string
	// Aside is a remark, which is set smaller or below.
	Aside string
	Best  bool
}

// Plain returns fields that have only their text.
func Plain(texts ...string) []Field {
	fields := make([]Field, len(texts))
	for i, text := range texts {
		fields[i].Text = text
	}
	return fields
}

// Add adds an ordinary line of plain fields.
func (g *Grid) Add(texts ...string) { g.AddFields(Plain(texts...)) }

// AddFields adds an ordinary line.
func (g *Grid) AddFields(parts ...[]Field) {
	g.Lines = append(g.Lines, g.Line("", slices.Concat(parts...)))
}

// Line leaves the columns after the fields empty.
func (g Grid) Line(kind LineKind, fields []Field) Line {
	return Line{kind, append(fields, make([]Field, len(g.Header)-len(fields))...)}
}

func (g Grid) opening(block string) Line { return g.Line(BlockLine, Plain(block)) }

// HasPublished says whether any line holds a paper's figures.
func (g Grid) HasPublished() bool {
	return slices.ContainsFunc(g.Lines, func(l Line) bool { return l.Kind == PublishedLine })
}

// IsText says whether a column holds text, and not figures.
func (g Grid) IsText(column int) bool { return column < len(g.TextWidths) }

// None stands where there is no figure.
const None = "–"
