package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports/study"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

var design = spec.Study{
	Systems: []string{"feeble", "flawless", "proposed"}, Ours: "proposed", Rank: []string{"feeble", "proposed", "flawless"},
	Instances: 80, Raters: 3,
}

// studied has four instances, of which its systems get the first 1, 4 and 3 right.
func studied(t *testing.T) *fixture {
	f := newFixture(t, 4)
	f.table.Published = []spec.Figure{
		{System: "proposed", Score: "style_grade", Mean: 4.53}, {System: "proposed against feeble", Score: "better", Mean: 67.5},
		{System: "study", Score: "agreement", Mean: 80.2},
	}
	for i, right := range []int{1, 4, 3} {
		f.add(runlog.Row{System: design.Systems[i]}, `{}`, f.right(right))
	}
	f.save(runlog.Experiment{Study: &design})
	return f
}

func isRight(sentence string) bool { return !strings.Contains(sentence, "had 7 points") }

// answer rates the questions about some instances, and likes the right sentences.
func (f *fixture) answer(positions ...int) {
	study, err := f.log.Study(f.t.Context(), "my trial")
	must(f.t, err)
	ratings := runlog.Ratings{}
	for _, q := range study.Questions {
		var marks runlog.Marks
		for _, o := range q.Outputs {
			marks = append(marks, map[bool]int{true: 2, false: 1}[isRight(o.Text)])
		}
		if q.Kind == runlog.Grade {
			marks = slices.Repeat(marks, 3)
		}
		if q.Asked() && slices.Contains(positions, q.Position) {
			ratings.Set(q.ID, "ann", marks)
		}
	}
	must(f.t, f.log.SaveRatings(f.t.Context(), "my trial", ratings))
}

func rated(t *testing.T) *fixture {
	f := studied(t)
	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	f.answer(0, 1, 2, 3)
	return f
}

func reportOf(t *testing.T, f *fixture) Report {
	r, err := Read(t.Context(), f.log, "my trial")
	must(t, err)
	return r
}

// summary gives an evaluation's text without its intervals, one grid line to a line.
func digest(e study.Evaluation) string {
	lines := slices.Clone(e.Warnings)
	for _, p := range e.Panels {
		for _, g := range p.Grids {
			for _, line := range g.Lines {
				var texts []string
				for _, field := range line.Fields {
					texts = append(texts, field.Text)
				}
				lines = append(lines, strings.TrimRight(strings.Join(texts, "|"), "|"))
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestStandInIsApartFromTheRatings(t *testing.T) {
	f := studied(t)
	before := reportOf(t, f)
	contains(t, digest(before.Evaluations[0]), "Nobody has rated", "proposed|–|–|–|0|0\npublished||4.53\n")
	contains(t, before.Evaluations[1].Title, "Automatic")
	contains(t, digest(before.Evaluations[1]), `No person`, `feeble|2.00|2.00
flawless|5.00|5.00
proposed|4.00|4.00
feeble|50.0|50.0|0.0|+4.00 [+0.27, +7.73]
flawless|0.0|75.0|25.0|−2.00 [−`)
	if diff := cmp.Diff(before.Evaluations[1], reportOf(t, rated(t)).Evaluations[1]); diff != "" {
		t.Errorf("ratings changed the stand-in: %s", diff)
	}
}

func TestTiesDoNotSwampTheFirstAnswers(t *testing.T) {
	f := studied(t)
	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	f.answer(1) // one of the two pairs with feeble that differ, beside two that do not
	contains(t, digest(reportOf(t, f).Evaluations[0]), "feeble|50.0|50.0|0.0|1, 1, 0|", "flawless|–|–|–|")
}

func TestRetrainingMovesNoRating(t *testing.T) {
	f := rated(t)
	before := digest(reportOf(t, f).Evaluations[0])
	f.table.Rows = f.table.Rows[1:]
	f.add(runlog.Row{System: "feeble"}, `{"better":true}`, f.right(4))
	for _, study := range []*spec.Study{nil, &design} {
		f.save(runlog.Experiment{Study: study})
		contains(t, digest(reportOf(t, f).Evaluations[0]), "have changed since rating began", before)
	}

	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	renewed := digest(reportOf(t, f).Evaluations[0])
	if !strings.HasPrefix(renewed, "feeble|2.00|2.00|2.00|4|4\n") {
		t.Errorf("the answers to unchanged questions should count, with no warning:\n%s", renewed)
	}
}
