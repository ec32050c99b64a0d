package render

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func seedText(seed *uint64) string {
	if seed == nil {
		return ""
	}
	return strconv.FormatUint(*seed, 10)
}

// writeRuns lays out each seed's own scores.
func (r Report) writeRuns(d document) {
	for _, t := range r.Tables {
		g := reports.Grid{Header: []string{"System", "Seed", "State"}, TextWidths: []int{reports.LabelWidth}}
		for _, c := range t.Columns {
			g.Header = append(g.Header, reports.Heading(c))
		}
		for _, row := range t.Distinct() {
			for _, run := range row.Runs {
				texts := []string{row.System, seedText(run.Seed), string(run.State)}
				for i, c := range t.Columns {
					text := reports.None
					if score, ok := run.Scores[c.Name]; ok && row.Has(c) {
						text = row.Cells[i].Decimals.Text(score)
					}
					texts = append(texts, text)
				}
				g.Add(texts...)
			}
		}
		d.heading(2, t.Title)
		writeGrids(d, g, t.Training())
		d.print(t.Failures...)
	}
}

// A runRecord is one run on the test split, for other programs to read.
type runRecord struct {
	Dataset   string                `json:"dataset"`
	Generated bool                  `json:"generated_data"`
	System    string                `json:"system"`
	Seed      *uint64               `json:"seed"`
	ID        string                `json:"id"`
	State     runlog.State          `json:"state"`
	Errors    []string              `json:"errors,omitempty"`
	Method    string                `json:"method"`
	Settings  json.RawMessage       `json:"settings,omitempty"`
	Device    experiments.Device    `json:"device"`
	Precision experiments.Precision `json:"numerics"` // "precision" is a score.
	Build     string                `json:"build"`
	Scores    map[string]float64    `json:"scores"`
}

func (r Report) runRecords() (records []runRecord) {
	for _, t := range r.Tables {
		for _, row := range t.Distinct() {
			for _, run := range row.Runs {
				records = append(records, runRecord{
					t.Dataset, t.Generated, row.System, run.Seed, run.ID, run.State, run.Errors,
					run.Method, run.Settings, run.Device, run.Precision, run.Build, run.Scores,
				})
			}
		}
	}
	return records
}

// runLines ends with a column for each score.
func runLines(records []runRecord) [][]string {
	all := map[string]float64{}
	for _, r := range records {
		maps.Copy(all, r.Scores)
	}
	scores := slices.Sorted(maps.Keys(all))
	lines := [][]string{append([]string{"dataset", "generated_data", "system", "seed", "id", "state", "errors", "method", "settings", "device", "numerics", "build"}, csvTexts(scores...)...)}
	for _, r := range records {
		line := csvTexts(r.Dataset, strconv.FormatBool(r.Generated), r.System, seedText(r.Seed), r.ID, string(r.State), strings.Join(r.Errors, "; "),
			r.Method, string(r.Settings), string(r.Device), string(r.Precision), r.Build)
		for _, name := range scores {
			var value *float64
			if score, ok := r.Scores[name]; ok {
				value = &score
			}
			line = append(line, csvNumber(value))
		}
		lines = append(lines, line)
	}
	return lines
}
