package runs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (l *lab) table() reports.Table {
	e, err := l.log.Experiment(l.Context(), "s")
	l.must(err)
	return reports.Summarize(e).Tables[0]
}

func TestACostlyMetricReadsOneSample(t *testing.T) {
	l, read := newLab(t), map[string]int{}
	l.catalog.Metrics[2] = share(func(in corpus.Instance, _ corpus.Sentence) bool { read[in.ID]++; return true }).metric(experiments.Score{Name: "long"})
	l.catalog.Metrics[2].Sample, l.catalog.Metrics[2].Needs.Controls = 3, []corpus.Control{"mid"} // which leaves out the audit
	l.must(l.run("{use: toy, levels: [mid]}", "seeds=1,2"))
	table := l.table()
	row := table.Rows[1]
	l.equal([]int{2, 2, 2}, slices.Collect(maps.Values(read)))
	l.equal([]any{100.0, true}, []any{row.Cells[2].Mean, strings.Contains(row.Cells[2].Signatures[0], "|sample:3|")})
	scores, err := l.log.SentenceScores(t.Context(), row.Runs[0].ID, table.Columns[2])
	l.must(err)
	for i, in := range l.data.Test {
		l.equal(read[in.ID] == 0, math.IsNaN(scores[i]))
	}
	e, err := l.log.Experiment(t.Context(), "s")
	l.must(err)
	l.must(reports.EachOutput(t.Context(), l.log, e.Tables[0], func(o reports.Output) error { return json.NewEncoder(io.Discard).Encode(o) }))
}

func TestAMissingModelFailsNothing(t *testing.T) {
	l := newLab(t)
	prepare := l.catalog.Metrics[2].Prepare
	l.must(l.run("{use: toy}", "seeds=1"))
	l.catalog.Metrics[2].Prepare = func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
		return nil, fmt.Errorf("%w: no hub", download.ErrUnavailable)
	}
	l.must(l.run("{use: toy}", "seeds=1,2"))
	table := l.table()
	l.equal([]string{"unavailable", "", "long is unavailable: no hub"}, append([]string{table.Rows[1].Cells[2].Text(), table.Rows[1].Doubt()}, table.Failures...))
	standings, err := l.log.Standings(t.Context())
	l.must(err)
	l.equal(false, slices.ContainsFunc(standings, func(s runlog.Standing) bool { return s.Unscored > 0 || s.Error != "" }))

	stored, err := l.log.Inventory(t.Context())
	l.must(err)
	pending := l.pending("{use: toy}", "seeds=1,2")
	l.equal([]int{2, 0}, []int{len(pending), len(runs.Owed(pending, stored))})

	l.catalog.Metrics[2].Prepare = prepare
	l.must(l.run("{use: toy}", "seeds=1,2"))
	table = l.table()
	l.equal([]int{2, 0, 0}, []int{table.Rows[1].Cells[2].N, len(table.Failures), len(l.did(runs.RunSystem))})
}

func TestTheAuditShowsWhatAScoreIsBlindTo(t *testing.T) {
	l := newLab(t)
	l.catalog.Metrics[2].Scores[0].LowerIsBetter = true
	l.must(l.run("{use: toy}"))
	want := []reports.Field{{Text: "invented fact (8)"}, {Text: "0"}, {Text: "0"}, {Text: "100", Best: true}}
	l.equal([]reports.Line{{Fields: want}}, l.table().Probes().Lines)
}
