package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Cell is one score of one system, over its seeds.
type Cell struct {
	statistics.Estimate
	// N of the Planned runs have the score.
	N, Planned int
	// Signatures has one item, unless the runs were scored in different ways.
	Signatures []string
	// ByRow is set if some run's test instances were resampled one by one, as the first release did.
	ByRow bool
	Best  bool
	// Lack says what became of the other runs.
	Lack      string
	Published *spec.Figure

	Decimals Decimals

	score string
}

func newCell(row runlog.Row, column runlog.Column, figures []spec.Figure) Cell {
	if !row.Has(column) {
		return Cell{Lack: None}
	}
	if slices.ContainsFunc(row.Runs, func(run *runlog.Run) bool { return run.LacksMetric(column.Metric) }) {
		return Cell{Lack: unavailable} // Some seeds alone would pass for all.
	}
	score := column.Name
	c := Cell{score: score, Planned: len(row.Runs), Published: Published(figures, row.System, score)}
	var runs []statistics.Run
	worst := len(lacks)
	for _, run := range row.Runs {
		if value, ok := run.Scores[score]; ok {
			detail := run.Details[score]
			runs = append(runs, statistics.Run{Score: value, Resampled: detail.Resampled})
			if c.ByRow = c.ByRow || !run.IsRead; !slices.Contains(c.Signatures, detail.Signature) {
				c.Signatures = append(c.Signatures, detail.Signature)
			}
		} else {
			worst = min(worst, slices.Index(lacks, lackOf(run)))
			c.Lack = lacks[worst]
		}
	}
	if c.N = len(runs); c.N > 0 {
		c.Estimate = statistics.Summarize(runs)
		c.Rise = riseOf(row, score, c.Mean)
	}
	return c
}

// Published returns nil if there is no such figure.
func Published(figures []spec.Figure, system, score string) *spec.Figure {
	i := slices.IndexFunc(figures, func(f spec.Figure) bool { return f.System == system && f.Score == score })
	if i < 0 {
		return nil
	}
	return &figures[i]
}

const unavailable = "unavailable"

// lacks lists the reasons for a missing score, the one most worth telling first.
var lacks = []string{string(runlog.Failed), string(runlog.Stale), string(runlog.Interrupted), string(runlog.Running), "pending"}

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

// Applies is false where a score means nothing for a system, or its judge could not be had.
func (c Cell) Applies() bool { return c.Planned > 0 }

func (c Cell) isSampled() bool { return c.N > 0 && strings.Contains(c.Signatures[0], "|sample:") }

// Text is the score, or the reason why there is none.
func (c Cell) Text() string {
	switch c.N {
	case 0:
		return c.Lack
	case 1:
		return c.figure(c.Mean, nil)
	default:
		return c.figure(c.Mean, &c.SD)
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
	return c.figure(c.Published.Mean, c.Published.SD)
}

func (c Cell) figure(mean float64, sd *float64) string {
	if sd == nil {
		return c.Decimals.Text(mean)
	}
	return c.Decimals.Text(mean) + "±" + c.Decimals.Text(*sd)
}
