package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const comparisonNote = "A change is a system's score less the baseline's. Intervals cover both seeds and test instances; seed error and sampling error are the " +
	"standard errors from each alone. p is Holm-corrected over the scores of one pair of systems on one dataset, and intervals are not."

// A Question asks how some systems differ from a baseline.
type Question struct {
	// Systems starts with the baseline. Each is SYSTEM or EXPERIMENT/SYSTEM.
	Systems []string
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
	letter   string // b's, in the terminal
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

// letterOf names a system by its place in a question. The baseline is A.
func letterOf(place int) string {
	if place >= 26 {
		return "S" + strconv.Itoa(place+1)
	}
	return string(rune('A' + place))
}

// Compare writes the answer to a question for a terminal. Scores whose signatures
// differ get no figure, and are named in the error that follows the rest.
func Compare(ctx context.Context, w io.Writer, log *runlog.Log, q Question) error {
	systems, err := findSystems(ctx, log, q.Systems)
	if err != nil {
		return err
	}
	var out terminal
	byDataset := map[string][]pair{}
	for i, s := range systems {
		if out.print(letterOf(i) + ": " + s.String()); i == 0 {
			continue
		}
		pairs, err := pairUp(systems[0], s, q)
		if err != nil {
			return err
		}
		for _, p := range pairs {
			p.letter = letterOf(i)
			byDataset[p.table.Dataset] = append(byDataset[p.table.Dataset], p)
		}
	}
	var refusals []error
	for _, t := range systems[0].report.Tables {
		pairs := byDataset[t.Dataset]
		if pairs == nil {
			continue
		}
		out.heading(2, t.Title)
		writeComparison(&out, pairs)
		for _, p := range pairs {
			if err := p.examples(ctx, &out, log, q); err != nil {
				return err
			}
			refusals = append(refusals, p.refusals()...)
		}
	}
	out.print("", comparisonNote, forestNote)
	return errors.Join(append(refusals, out.flush(w))...)
}

// pairUp fails if the question has no answer for two systems.
func pairUp(a, b system, q Question) (pairs []pair, _ error) {
	for _, tableA := range a.report.Tables {
		for _, tableB := range b.report.Tables {
			rowA, okA := tableA.Row(a.name)
			rowB, okB := tableB.Row(b.name)
			if !okA || !okB || tableA.Dataset != tableB.Dataset || q.Dataset != "" && q.Dataset != tableA.Dataset {
				continue
			}
			if p := newPair(tableA, rowA, tableB, rowB); len(p.measures) > 0 {
				pairs = append(pairs, p)
			}
		}
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%s and %s share no score on %s", a, b, cmp.Or(q.Dataset, "any dataset"))
	}
	if q.Metric != "" && !slices.ContainsFunc(pairs, func(p pair) bool { return p.ranking(q.Metric) != nil }) {
		return nil, fmt.Errorf("%s and %s have no comparable score named %q", a, b, q.Metric)
	}
	return pairs, nil
}

// writeComparison takes the pairs of one baseline on one dataset.
func writeComparison(out *terminal, pairs []pair) {
	rows := []reports.Row{pairs[0].a}
	for _, p := range pairs {
		rows = append(rows, p.b)
	}
	writeGrids(out, settingsGrid(pairs, reports.Differences(rows)))
	for _, p := range pairs {
		out.grid(p.scores())
	}
	writeGrids(out, forestGrid(pairs))
	for _, row := range rows {
		if doubt := row.Doubt(); doubt != "" {
			out.print("Take care: " + doubt + ".")
		}
	}
	out.print(reports.DepartureNotes(rows)...)
}

func settingsGrid(pairs []pair, keys []string) reports.Grid {
	g := reports.Grid{Header: []string{"Setting", "Value in A"}, TextWidths: []int{reports.LabelWidth}}
	all := []map[string]string{pairs[0].a.Settings()}
	for _, p := range pairs {
		g.Header, all = append(g.Header, "Value in "+p.letter), append(all, p.b.Settings())
	}
	if len(all) <= 4 { // More go on in further tables, as figures do.
		g.TextWidths = append(g.TextWidths, slices.Repeat([]int{70 / len(all)}, len(all))...)
	}
	for _, key := range keys {
		texts := []string{key}
		for _, settings := range all {
			texts = append(texts, cmp.Or(settings[key], reports.None))
		}
		g.Add(texts...)
	}
	return g
}

func (p pair) scores() reports.Grid {
	g := reports.Grid{Header: slices.Concat([]string{"Score", "A", p.letter, reports.ChangeHeader}, reports.StatisticsHeader), TextWidths: []int{12}}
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
	if m == nil || q.Examples <= 0 {
		return nil
	}
	if a == nil || b == nil {
		out.print("", "No sentences are shown for A and "+p.letter+", since one has no fully scored run.")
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
			m.Decimals.Text(scoresA[position]), reports.RunName("A", a), m.Decimals.Text(scoresB[position]), reports.RunName(p.letter, b)))
		var facts []string
		for _, t := range text.Record(p.table.Labels.On(instances[0].Record)) {
			facts = append(facts, t.Type+"="+t.Value)
		}
		if p.table.Task == corpus.Describe {
			out.print("Record: " + strings.Join(facts, ", "))
		}
		out.print(p.table.Task.ReferenceTitle()+": "+convention.Shown(instances[0], instances[0].Reference),
			"A: "+convention.Shown(instances[0], corpus.Fields(outputA[0])), p.letter+": "+convention.Shown(instances[0], corpus.Fields(outputB[0])))
	}
	return nil
}
