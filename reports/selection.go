package reports

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	sweepNote = "Choosing among the points of a sweep by these scores is tuning on test, so none is marked as best. " +
		"Give the system select: dev to choose on dev, and score only the winner on test."
	selectionNote = "A system with select: dev is scored on test only at the point with the best mean dev score. " +
		"None is chosen until every point has all its dev scores."
)

// A Candidate is one point of a system that is chosen on dev.
type Candidate struct {
	Swept []spec.Setting `json:"swept,omitempty"`
	// Dev is the mean over N of the Planned seeds.
	Dev     float64 `json:"dev"`
	N       int     `json:"n"`
	Planned int     `json:"planned"`
	Chosen  bool    `json:"chosen"`

	lack string
}

// Candidates is empty unless the system is chosen on dev.
func (r Row) Candidates() (all []Candidate) {
	for _, point := range r.Points {
		c := Candidate{Swept: point.Swept, Planned: len(point.Runs), Chosen: point.Chosen}
		var scores []float64
		for _, run := range point.Runs {
			if run.State == runlog.Done {
				scores = append(scores, run.DevScore)
			} else {
				c.lack = lackOf(run)
			}
		}
		c.Dev, c.N = runlog.MeanOnDev(scores), len(scores)
		all = append(all, c)
	}
	return all
}

// Selection lays out the dev score of each point, and says which was chosen.
func (t Table) Selection() Grid {
	g := Grid{Header: []string{"System", "Point", "Choice", "Dev score"}, TextWidths: []int{LabelWidth, 40, 6}}
	for _, row := range t.Rows {
		system := row.System
		for _, c := range row.Candidates() {
			choice, score := "", Field{Text: c.lack, Aside: Cell{N: c.N, Planned: c.Planned}.Shortfall()}
			if c.Chosen {
				choice = "chosen"
			}
			if c.N > 0 {
				score.Text = strconv.FormatFloat(c.Dev, 'f', 2, 64)
			}
			g.AddFields(Plain(system, c.name(), choice), []Field{score})
			system = ""
		}
	}
	return g
}

func (c Candidate) name() string {
	if len(c.Swept) == 0 {
		return None
	}
	settings := make([]string, len(c.Swept))
	for i, s := range c.Swept {
		settings[i] = fmt.Sprintf("%s=%s", s.Key, strings.Trim(string(s.Value), `"`))
	}
	return strings.Join(settings, " ")
}

// trialFailures says which runs on dev failed or are stale, and why.
func trialFailures(row runlog.Row) (lines []string) {
	for _, point := range row.Points {
		for _, run := range point.Runs {
			lines = append(lines, failures(point.System, run)...)
		}
	}
	return lines
}
