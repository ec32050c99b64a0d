package render

import (
	"math"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/reports/study"
)

func (r Report) writeRatings(d document) {
	if len(r.Evaluations) == 0 {
		d.print("This experiment has no study.")
	}
	for _, e := range r.Evaluations {
		writeEvaluation(d, e)
	}
}

func writeEvaluation(d document, e study.Evaluation) {
	d.heading(2, e.Title)
	d.print(e.Warnings...)
	for _, p := range e.Panels {
		d.heading(3, p.Title)
		writeGrids(d, p.Grids...)
		d.print(p.Notes...)
	}
	d.print(e.Notes...)
}

// A ratingRecord is one figure of an evaluation as its table shows it, for other programs to read.
type ratingRecord struct {
	// Source says whether people gave it.
	Source    string `json:"source"`
	Dataset   string `json:"dataset"`
	Table     string `json:"table"`
	Row       string `json:"row"`
	Column    string `json:"column"`
	Published bool   `json:"published"`
	Text      string `json:"text"`
	// Value is the number that Text gives, with or without a spread or an interval.
	Value *float64 `json:"value,omitempty"`
	Low   *float64 `json:"low,omitempty"`
	High  *float64 `json:"high,omitempty"`
}

func (r Report) ratingRecords() (records []ratingRecord) {
	for _, e := range r.Evaluations {
		for _, p := range e.Panels {
			for _, g := range p.Grids {
				records = append(records, figuresOf(g, ratingRecord{Source: e.Title, Dataset: p.Title, Table: g.Header[0]})...)
			}
		}
	}
	return records
}

// figuresOf completes a record for each figure of a grid.
func figuresOf(g reports.Grid, r ratingRecord) (records []ratingRecord) {
	for _, line := range g.Lines {
		if r.Published = line.Kind == reports.PublishedLine; !r.Published {
			r.Row = line.Fields[0].Text
		}
		for i, f := range line.Fields {
			if i > 0 && f.Text != "" && f.Text != reports.None {
				value, low, high := partsOf(f)
				r.Column, r.Text, r.Value, r.Low, r.High = g.Header[i], f.Text, number(value), number(low), number(high)
				records = append(records, r)
			}
		}
	}
	return records
}

// partsOf reads "2±1", "2 [1, 3]", or "2" with the aside "1–3".
func partsOf(f reports.Field) (value, low, high string) {
	if value, interval, ok := strings.Cut(f.Text, " ["); ok {
		low, high, _ = strings.Cut(strings.TrimSuffix(interval, "]"), ", ")
		return value, low, high
	}
	value, _, _ = strings.Cut(f.Text, "±")
	low, high, _ = strings.Cut(f.Aside, "–")
	return value, low, high
}

func number(text string) *float64 {
	value, err := strconv.ParseFloat(strings.Replace(text, "−", "-", 1), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

func ratingLines(records []ratingRecord) [][]string {
	lines := [][]string{{"source", "dataset", "table", "row", "column", "published", "text", "value", "low", "high"}}
	for _, r := range records {
		lines = append(lines, append(csvTexts(r.Source, r.Dataset, r.Table, r.Row, r.Column, strconv.FormatBool(r.Published), r.Text),
			csvNumber(r.Value), csvNumber(r.Low), csvNumber(r.High)))
	}
	return lines
}
