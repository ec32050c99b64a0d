package reports

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Cell is one score of one system, over its seeds.
type Cell struct {
	// N of the Planned runs have the score. SD is the sample deviation, or zero
	// where N is below two.
	N, Planned int
	Mean, SD   float64
	// Lack says what became of the other runs.
	Lack      string
	Published *experiments.Figure
}

func newCell(row runlog.Row, score string, published []experiments.Figure) Cell {
	c := Cell{Planned: len(row.Runs)}
	var values []float64
	worst := len(lacks)
	for _, run := range row.Runs {
		if value, ok := run.Scores[score]; ok {
			values = append(values, value)
		} else {
			worst = min(worst, slices.Index(lacks, lackOf(run)))
			c.Lack = lacks[worst]
		}
	}
	if c.N = len(values); c.N == 1 {
		c.Mean = values[0]
	} else if c.N > 1 {
		c.Mean, c.SD = stat.MeanStdDev(values, nil)
	}
	if i := slices.IndexFunc(published, func(f experiments.Figure) bool { return f.System == row.System && f.Score == score }); i >= 0 {
		c.Published = &published[i]
	}
	return c
}

// lacks lists the reasons for a missing score, the one most worth telling first.
var lacks = []string{string(runlog.Failed), string(runlog.Interrupted), string(runlog.Running), "pending"}

func lackOf(run *runlog.Run) string {
	switch {
	case len(run.Errors) > 0:
		return string(runlog.Failed)
	case run.State == runlog.Planned || run.State == runlog.Done:
		return "pending"
	default:
		return string(run.State)
	}
}

// Text is the score, or the reason why there is none.
func (c Cell) Text() string {
	switch c.N {
	case 0:
		return c.Lack
	case 1:
		return figure(c.Mean, nil)
	default:
		return figure(c.Mean, &c.SD)
	}
}

// Shortfall says so if the score rests on fewer seeds than were asked for.
func (c Cell) Shortfall() string {
	if c.N == 0 || c.N == c.Planned {
		return ""
	}
	return fmt.Sprintf("%d/%d seeds", c.N, c.Planned)
}

// PublishedText is the published figure, if there is one.
func (c Cell) PublishedText() string {
	if c.Published == nil {
		return ""
	}
	return figure(c.Published.Mean, c.Published.SD)
}

func figure(mean float64, sd *float64) string {
	if sd == nil {
		return fmt.Sprintf("%.2f", mean)
	}
	return fmt.Sprintf("%.2f±%.2f", mean, *sd)
}
