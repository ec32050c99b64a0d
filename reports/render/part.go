package render

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus/format"
)

// A Part is a report, or some of one. It can be written in every format but HTML.
type Part struct {
	title  string
	layOut func(document)
	json   func(io.Writer) error
	csv    func() [][]string
}

// Parts names them.
var Parts = []string{"all", "scores", "claims", "ratings", "runs"}

// Part returns one of [Parts].
func (r Report) Part(name string) Part {
	switch name {
	case "claims":
		return newPart(r.Title, r.writeClaims, r.verdictRecords, verdictLines)
	case "ratings":
		return newPart(r.Title, r.writeRatings, r.ratingRecords, ratingLines)
	case "runs":
		return newPart(r.Title, r.writeRuns, r.runRecords, runLines)
	case "scores":
		r.Claims, r.Evaluations = nil, nil
	}
	return newPart(r.Title, r.writeAll, r.records, recordLines)
}

// newPart takes what people read, what programs read, and the latter as the lines of a sheet.
func newPart[R any](title string, layOut func(document), records func() []R, lines func([]R) [][]string) Part {
	return Part{title, layOut, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(append([]R{}, records()...))
	}, func() [][]string { return lines(records()) }}
}

// WriteText writes it for a terminal.
func (p Part) WriteText(w io.Writer) error { return p.write(w, new(terminal)) }

// WriteMarkdown writes it with GitHub's tables.
func (p Part) WriteMarkdown(w io.Writer) error { return p.write(w, new(markdown)) }

// WriteLaTeX writes it as an article with booktabs tables.
func (p Part) WriteLaTeX(w io.Writer) error { return p.write(w, new(latex)) }

// WriteJSON writes an array of records.
func (p Part) WriteJSON(w io.Writer) error { return p.json(w) }

// WriteCSV writes a line for each of them.
func (p Part) WriteCSV(w io.Writer) error { return csv.NewWriter(w).WriteAll(p.csv()) }

func (p Part) write(w io.Writer, d document) error {
	d.heading(1, p.title)
	p.layOut(d)
	return d.flush(w)
}

// csvTexts keeps a spreadsheet from taking any for a formula.
func csvTexts(texts ...string) []string {
	cells := make([]string, len(texts))
	for i, text := range texts {
		cells[i] = format.CellText(text)
	}
	return cells
}

func csvNumber(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}
