package render

import (
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
)

// A record is a cell that has a score, for other programs to read.
type record struct {
	Dataset              string              `json:"dataset"`
	System               string              `json:"system"`
	Metric               string              `json:"metric"`
	Mean                 float64             `json:"mean"`
	SD                   float64             `json:"sd"`
	N                    int                 `json:"n"`
	Planned              int                 `json:"planned"`
	SamplingError        float64             `json:"sampling_error"`
	Signatures           []string            `json:"signatures"`
	Generated            bool                `json:"generated_data,omitempty"`
	Block                string              `json:"block,omitempty"`
	Swept                []spec.Setting      `json:"swept,omitempty"`
	NeedsReferenceRecord bool                `json:"needs_reference_record,omitempty"`
	Departures           []string            `json:"departures,omitempty"`
	Misfit               bool                `json:"misfit,omitempty"`
	Learning             []reports.Learning  `json:"learning,omitempty"`
	Selection            []reports.Candidate `json:"selection,omitempty"`
	Published            *spec.Figure        `json:"published,omitempty"`
}

func (r Report) records() (records []record) {
	for _, t := range r.Tables {
		for _, row := range t.Rows {
			for i, c := range row.Cells {
				if c.N == 0 {
					continue
				}
				records = append(records, record{
					Dataset: t.Dataset, System: row.System, Metric: t.Columns[i].Name,
					Mean: c.Mean, SD: c.SD, N: c.N, Planned: c.Planned, SamplingError: c.SamplingError(),
					Signatures: c.Signatures, Generated: t.Generated, Block: row.Block, Swept: row.Swept,
					NeedsReferenceRecord: row.NeedsReferenceRecord, Departures: row.Departures, Misfit: row.Misfits(),
					Learning: row.Learning, Selection: row.Candidates(), Published: c.Published,
				})
			}
		}
	}
	return records
}

func recordLines(records []record) [][]string {
	lines := [][]string{{
		"dataset", "system", "metric", "mean", "sd", "n", "planned", "sampling_error",
		"published_mean", "published_sd", "generated_data", "block", "signatures", "misfit", "departures",
	}}
	for _, c := range records {
		var sd, publishedMean, publishedSD *float64
		if c.N > 1 {
			sd = &c.SD
		}
		if c.Published != nil {
			publishedMean, publishedSD = &c.Published.Mean, c.Published.SD
		}
		lines = append(lines, []string{
			format.CellText(c.Dataset), format.CellText(c.System), format.CellText(c.Metric), csvNumber(&c.Mean), csvNumber(sd),
			strconv.Itoa(c.N), strconv.Itoa(c.Planned), csvNumber(&c.SamplingError), csvNumber(publishedMean), csvNumber(publishedSD),
			strconv.FormatBool(c.Generated), format.CellText(c.Block), format.CellText(strings.Join(c.Signatures, " ")),
			strconv.FormatBool(c.Misfit), format.CellText(strings.Join(c.Departures, "; ")),
		})
	}
	return lines
}
