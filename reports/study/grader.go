package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
)

// A grader marks sentences in one aspect, from 0 to 1: the mean of some scores out of 100, times how near another comes to the human sentences'.
type grader struct {
	title    string
	percents []measure
	relative *measure
}

// A measure is a column and, for one on no fixed scale, the median human sentence's score there.
type measure struct {
	column int
	lower  bool
	human  float64
}

// gradersOf has an item for each aspect that can be graded. Content and style go by their first metric, which is their
// judge. Content is also held to grounded, and fluency goes by the pretrained judge where there is one.
func gradersOf(t reports.Table, human []sentenceScores) (graders []grader) {
	relative := func(columns ...int) *measure {
		for _, c := range columns {
			if c >= 0 && len(human) > 0 && len(human[0][c]) > 0 {
				read := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(human[0][c]), math.IsNaN)))
				return &measure{c, t.Columns[c].LowerIsBetter, read[len(read)/2]}
			}
		}
		return nil
	}
	for a, aspect := range aspects {
		g, columns := grader{title: aspectTitles[a]}, slices.DeleteFunc(t.ColumnsOf(aspect), func(c int) bool { return c == t.Column("grounded") })
		for _, c := range columns {
			if aspect != experiments.Fluency && t.Columns[c].Metric == t.Columns[columns[0]].Metric {
				g.percents = append(g.percents, measure{column: c, lower: t.Columns[c].LowerIsBetter})
			}
		}
		switch aspect {
		case experiments.Content:
			g.relative = relative(t.Column("grounded"))
		case experiments.Fluency:
			g.relative = relative(append([]int{t.Column("fluency")}, columns...)...)
		}
		if len(g.measures()) > 0 {
			graders = append(graders, g)
		}
	}
	return graders
}

func (g grader) measures() []measure {
	if g.relative == nil {
		return g.percents
	}
	return append(slices.Clip(g.percents), *g.relative)
}

func (g grader) source(t reports.Table) string {
	var titles []string
	for _, m := range g.measures() {
		titles = append(titles, t.Columns[m.column].Title)
	}
	return fmt.Sprintf("%s is from %s.", g.title, strings.Join(titles, " and "))
}

func (g grader) mark(scores sentenceScores, i int) float64 {
	mark := 1.0
	for _, m := range g.percents {
		loss := min(max(scores[m.column][i]/100, 0), 1)
		if !m.lower {
			loss = 1 - loss
		}
		mark -= loss / float64(len(g.percents))
	}
	switch m := g.relative; {
	case m == nil, scores[m.column][i] == m.human:
		return mark
	case m.lower:
		return mark * min(max(m.human/scores[m.column][i], 0), 1)
	default:
		return mark * min(max(scores[m.column][i]/m.human, 0), 1)
	}
}

// gradesOf has, for each grader, the grades of the sentences that all of them can mark, which stand at some positions.
func gradesOf(graders []grader, scores sentenceScores) (grades [][]float64, positions []int) {
	n := math.MaxInt
	for _, g := range graders {
		for _, m := range g.measures() {
			n = min(n, len(scores[m.column]))
		}
	}
	grades, marks := make([][]float64, len(graders)), make([]float64, len(graders))
	for i := range n {
		for g := range graders {
			marks[g] = graders[g].mark(scores, i)
		}
		if floats.HasNaN(marks) {
			continue
		}
		positions = append(positions, i)
		for g, mark := range marks {
			grades[g] = append(grades[g], 1+4*mark)
		}
	}
	return grades, positions
}
