package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const comparisonNote = "Changes are B less A. Intervals cover both seeds and test instances; seed error and sampling error are the " +
	"standard errors from each alone. p is Holm-corrected over the scores of a dataset, and intervals are not."

// A Question asks how system B differs from system A. Each is SYSTEM or
// EXPERIMENT/SYSTEM.
type Question struct {
	A, B string
	// Dataset is empty for all that both have run on.
	Dataset string
	// Examples is how many of the sentences that differ most in Metric to show.
	// Metric is empty for the first score that can be compared.
	Examples int
	Metric   string
}

// A pair is two systems on one dataset, with the scores that both report.
type pair struct {
	table    reports.Table // A's
	a, b     reports.Row
	measures []*measure
}

type measure struct {
	column runlog.Column
	a, b   reports.Cell
	reports.Change
}

func newPair(tableA reports.Table, a reports.Row, tableB reports.Table, b reports.Row) pair {
	p := pair{table: tableA, a: a, b: b}
	var family []*reports.Change
	for i, column := range tableA.Columns {
		if j := tableB.Column(column.Name); j >= 0 {
			m := &measure{column, a.Cells[i], b.Cells[j], reports.NewChange(a.Cells[i], b.Cells[j])}
			p.measures, family = append(p.measures, m), append(family, &m.Change)
		}
	}
	reports.Correct(family)
	return p
}

// Compare writes the answer to a question for a terminal. Scores whose signatures
// differ get no figure, and are named in the error that follows the rest.
func Compare(ctx context.Context, w io.Writer, log *runlog.Log, q Question) error {
	a, b, err := findSystems(ctx, log, q.A, q.B)
	if err != nil {
		return err
	}
	pairs := pairUp(a, b, q.Dataset)
	if len(pairs) == 0 {
		return fmt.Errorf("%s and %s share no score on %s", a, b, cmp.Or(q.Dataset, "any dataset"))
	}
	if q.Metric != "" && !slices.ContainsFunc(pairs, func(p pair) bool { return p.ranking(q.Metric) != nil }) {
		return fmt.Errorf("%s and %s have no comparable score named %q", a, b, q.Metric)
	}
	var out terminal
	var refusals []error
	out.print("A: "+a.String(), "B: "+b.String())
	for _, p := range pairs {
		out.heading(2, p.table.Title)
		if settings := p.settings(); len(settings.Lines) > 0 {
			out.grid(settings)
		}
		out.grid(p.scores())
		for _, row := range []reports.Row{p.a, p.b} {
			if doubt := row.Doubt(); doubt != "" {
				out.print("Take care: " + doubt + ".")
			}
		}
		out.print(reports.DepartureNotes([]reports.Row{p.a, p.b})...)
		if err := p.examples(ctx, &out, log, q); err != nil {
			return err
		}
		refusals = append(refusals, p.refusals()...)
	}
	out.print("", comparisonNote)
	return errors.Join(append(refusals, out.flush(w))...)
}

func pairUp(a, b system, dataset string) []pair {
	var pairs []pair
	for _, tableA := range a.report.Tables {
		for _, tableB := range b.report.Tables {
			rowA, okA := tableA.Row(a.name)
			rowB, okB := tableB.Row(b.name)
			if !okA || !okB || tableA.Dataset != tableB.Dataset || dataset != "" && dataset != tableA.Dataset {
				continue
			}
			if p := newPair(tableA, rowA, tableB, rowB); len(p.measures) > 0 {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

func (p pair) settings() reports.Grid {
	g := reports.Grid{Header: []string{"Setting", "Value in A", "Value in B"}, TextWidths: []int{reports.LabelWidth, 35, 35}}
	a, b := p.a.Settings(), p.b.Settings()
	keys := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if a[key] != b[key] {
			g.Add(key, cmp.Or(a[key], reports.None), cmp.Or(b[key], reports.None))
		}
	}
	return g
}

func (p pair) scores() reports.Grid {
	g := reports.Grid{Header: slices.Concat([]string{"Score", "A", "B", reports.ChangeHeader}, reports.StatisticsHeader), TextWidths: []int{12}}
	for _, m := range p.measures {
		g.Add(slices.Concat([]string{reports.Heading(m.column), m.a.Text(), m.b.Text(), m.Text()}, m.Statistics())...)
	}
	return g
}

func (p pair) refusals() []error {
	var refusals []error
	for _, m := range p.measures {
		if signatures := reports.Clash(m.a, m.b); signatures != nil {
			refusals = append(refusals, fmt.Errorf("refusing to compare %s on %s, since the signatures differ:\n  %s",
				m.column.Name, p.table.Dataset, strings.Join(signatures, "\n  ")))
		}
	}
	return refusals
}

// ranking returns the comparable score with a name, or the first if name is empty.
func (p pair) ranking(name string) *measure {
	for _, m := range p.measures {
		if m.Lack == "" && (name == "" || name == m.column.Name) {
			return m
		}
	}
	return nil
}

// examples prints the sentences where the two systems differ most.
func (p pair) examples(ctx context.Context, out *terminal, log *runlog.Log, q Question) error {
	m, a, b := p.ranking(q.Metric), p.a.Shown(), p.b.Shown()
	if m == nil || a == nil || b == nil {
		return nil
	}
	scoresA, errA := log.SentenceScores(ctx, a.ID, m.column)
	scoresB, errB := log.SentenceScores(ctx, b.ID, m.column)
	convention, err := reports.Convention(ctx, log, p.table.Task, p.table.Hash)
	if err := errors.Join(errA, errB, err); err != nil {
		return err
	}
	for _, position := range widestGaps(scoresA, scoresB, q.Examples) {
		at := []int{position}
		instances, err := log.InstancesAt(ctx, p.table.Hash, at)
		outputA, errA := log.OutputsAt(ctx, a.ID, at)
		outputB, errB := log.OutputsAt(ctx, b.ID, at)
		if err := errors.Join(err, errA, errB); err != nil {
			return err
		}
		out.print("", fmt.Sprintf("Test line %d: %s is %s for %s and %s for %s", position+1, m.column.Title,
			m.Decimals.Text(scoresA[position]), reports.RunName("A", a), m.Decimals.Text(scoresB[position]), reports.RunName("B", b)))
		var facts []string
		for _, t := range text.Record(instances[0].Record) {
			facts = append(facts, t.Type+"="+t.Value)
		}
		if p.table.Task == corpus.Describe {
			out.print("Record: " + strings.Join(facts, ", "))
		}
		out.print(p.table.Task.ReferenceTitle()+": "+convention.Shown(instances[0], instances[0].Reference),
			"A: "+convention.Shown(instances[0], corpus.Fields(outputA[0])), "B: "+convention.Shown(instances[0], corpus.Fields(outputB[0])))
	}
	return nil
}
