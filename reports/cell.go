package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/significance"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Cell is one score of one system, over its seeds.
type Cell struct {
	significance.Estimate
	// N of the Planned runs have the score.
	N, Planned int
	// Signatures has one item, unless the runs were scored in different ways.
	Signatures []string
	Best       bool
	// Lack says what became of the other runs.
	Lack      string
	Published *experiments.Figure
}

func newCell(row runlog.Row, score string, published []experiments.Figure) Cell {
	c := Cell{Planned: len(row.Runs)}
	var runs []significance.Run
	worst := len(lacks)
	for _, run := range row.Runs {
		if value, ok := run.Scores[score]; ok {
			detail := run.Details[score]
			runs = append(runs, significance.Run{Score: value, Resampled: detail.Resampled})
			if !slices.Contains(c.Signatures, detail.Signature) {
				c.Signatures = append(c.Signatures, detail.Signature)
			}
		} else {
			worst = min(worst, slices.Index(lacks, lackOf(run)))
			c.Lack = lacks[worst]
		}
	}
	if c.N = len(runs); c.N > 0 {
		c.Estimate = significance.Summarize(runs)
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

// rounded keeps the two decimals that reports show.
func rounded(value float64) float64 { return math.Round(100*value) / 100 }
