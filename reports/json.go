package reports

import (
	"encoding/json"
	"io"

	"github.com/ctrltext/ctrltext/experiments"
)

type jsonCell struct {
	Dataset              string                `json:"dataset"`
	System               string                `json:"system"`
	Metric               string                `json:"metric"`
	Mean                 float64               `json:"mean"`
	SD                   float64               `json:"sd"`
	N                    int                   `json:"n"`
	Planned              int                   `json:"planned"`
	Signatures           []string              `json:"signatures"`
	Block                string                `json:"block,omitempty"`
	Swept                []experiments.Setting `json:"swept,omitempty"`
	NeedsReferenceRecord bool                  `json:"needs_reference_record,omitempty"`
	Learning             []Learning            `json:"learning,omitempty"`
	Published            *experiments.Figure   `json:"published,omitempty"`
}

// WriteJSON writes an array with an object for each cell that has a score.
func (r Report) WriteJSON(w io.Writer) error {
	cells := []jsonCell{}
	for _, t := range r.Tables {
		signatures := map[string][]string{}
		for _, judge := range t.Judges {
			signatures[judge.Metric] = append(signatures[judge.Metric], judge.Signature)
		}
		for _, row := range t.Rows {
			for i, c := range row.Cells {
				if c.N == 0 {
					continue
				}
				cells = append(cells, jsonCell{
					Dataset: t.Dataset, System: row.System, Metric: t.Columns[i].Name,
					Mean: c.Mean, SD: c.SD, N: c.N, Planned: c.Planned, Signatures: signatures[t.Columns[i].Metric],
					Block: row.Block, Swept: row.Swept, NeedsReferenceRecord: row.NeedsReferenceRecord,
					Learning: row.Learning, Published: c.Published,
				})
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(cells)
}
