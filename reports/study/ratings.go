package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	gradesNote = "Grades run from 1 (strongly bad) to 5 (strongly good)."
	votesNote  = "Identical outputs count as a tie. An instance is a win if more of its answers are for than against, and a loss if fewer are. The sign test sets wins against losses."
	ratedNote  = "Each instance weighs the same, and ranges are 95% intervals over instances. Krippendorff's α is ordinal: 1 where raters always agree, and 0 at chance."
)

func humanEvaluation(ctx context.Context, log *runlog.Log, r reports.Report, e runlog.Experiment) (Evaluation, error) {
	v := Evaluation{Link: "Ratings", Title: "Human evaluation"}
	study, err := log.Study(ctx, e.Name)
	if err != nil || study == nil && e.Study == nil {
		return Evaluation{}, err
	}
	ratings, err := log.Ratings(ctx, e.Name)
	if err != nil {
		return v, err
	}
	study = cmp.Or(study, plannedStudy(e))
	if v.Warnings = outdated(e, study); len(study.Samples) == 0 {
		return Evaluation{}, nil
	}
	for _, sample := range study.Samples {
		panel, err := newSurvey(r, study, sample, ratings).panel(ctx, log)
		if err != nil {
			return v, err
		}
		v.Panels = append(v.Panels, panel)
	}
	if note, err := leftOut(ctx, log, e.Name, study.Questions, ratings); err != nil {
		return v, err
	} else if note != "" {
		v.Notes = append(v.Notes, note)
	}
	if !slices.ContainsFunc(study.Questions, func(q runlog.Question) bool { return ratings[q.ID] != nil }) {
		v.Warnings = append(v.Warnings, fmt.Sprintf("Nobody has rated these sentences yet. “ctrltext rate serve %s” asks people to.", e.Name))
		v.Panels = reports.Filter(v.Panels, func(p Panel) bool { return slices.ContainsFunc(p.Grids, reports.Grid.HasPublished) })
		return v, nil
	}
	if len(study.Design.Systems) > 0 {
		v.Notes = append(v.Notes, gradesNote)
	}
	v.Notes = append(v.Notes, votesNote, ratedNote)
	return v, nil
}

// outdated has a warning if a study is no longer what the experiment would freeze.
func outdated(e runlog.Experiment, study *runlog.Study) []string {
	if planned := plannedStudy(e); planned != nil && reflect.DeepEqual(planned.Design, study.Design) && reflect.DeepEqual(planned.Samples, study.Samples) {
		return nil
	}
	return []string{fmt.Sprintf("The study or its systems' runs have changed since rating began. These ratings are of the sentences "+
		"as they were then; “ctrltext rate renew %s” freezes the present ones.", e.Name)}
}

// plannedStudy is the spec's study without its questions, or nil if there is none.
func plannedStudy(e runlog.Experiment) *runlog.Study {
	if e.Study == nil {
		return nil
	}
	return &runlog.Study{Design: *e.Study, Samples: Samples(e)}
}

// A survey is a study's questions on one dataset, with their answers.
type survey struct {
	runlog.Sample
	design    spec.Study
	questions []runlog.Question
	ratings   runlog.Ratings
	table     reports.Table // zero if the dataset has left the experiment
	byModel   bool          // and not by people
}

func newSurvey(r reports.Report, study *runlog.Study, sample runlog.Sample, ratings runlog.Ratings) survey {
	s := survey{Sample: sample, design: study.Design, ratings: ratings}
	s.questions = reports.Filter(study.Questions, func(q runlog.Question) bool { return q.Dataset == sample.Dataset })
	if i := slices.IndexFunc(r.Tables, func(t reports.Table) bool { return t.Dataset == sample.Dataset }); i >= 0 {
		s.table = r.Tables[i]
	}
	return s
}

func (s survey) raters() string {
	if s.byModel {
		return "a model"
	}
	return "people"
}

func (s survey) panel(ctx context.Context, log *runlog.Log) (Panel, error) {
	p := Panel{Title: reports.TitleOf(s.Title, s.Generated)}
	p.add(s.grades())
	p.add(s.choices())
	p.add(s.ranks())
	if len(s.questions) > 0 {
		p.Notes = append(p.Notes, Progress(s.questions, s.design.Raters, s.ratings))
	}
	err := s.addAgreement(ctx, log, &p)
	return p, err
}

// present returns those of some systems that the dataset has.
func (s survey) present(systems []string) []string {
	return reports.Filter(systems, func(system string) bool { _, ok := s.Runs[system]; return ok })
}

// answers returns each rater's marks for a question, always in the same order.
func (s survey) answers(q runlog.Question) []runlog.Marks {
	return slices.SortedFunc(maps.Values(s.ratings[q.ID]), slices.Compare)
}

// graded returns the questions of grades that have answers.
func (s survey) graded() []runlog.Question {
	return reports.Filter(s.questions, func(q runlog.Question) bool { return q.Kind == runlog.Grade && s.ratings[q.ID] != nil })
}

// gradesOf returns each rater's grade of one aspect.
func (s survey) gradesOf(q runlog.Question, aspect int) []float64 {
	var grades []float64
	for _, marks := range s.answers(q) {
		grades = append(grades, float64(marks[aspect]))
	}
	return grades
}

// grades is the upper half of Table 3.
func (s survey) grades() reports.Grid {
	g := reports.Grid{Header: slices.Concat([]string{"Graded by " + s.raters()}, aspectTitles[:], []string{"Instances", "Answers"}), TextWidths: []int{reports.LabelWidth}}
	graded := s.graded()
	for _, system := range s.present(s.design.Systems) {
		var means [len(aspects)][]float64
		answers := 0
		for _, q := range graded {
			if q.OutputOf(system) < 0 {
				continue
			}
			answers += len(s.ratings[q.ID])
			for a := range aspects {
				means[a] = append(means[a], stat.Mean(s.gradesOf(q, a), nil))
			}
		}
		fields := reports.Plain(s.table.Marked(system))
		for _, grades := range means {
			fields = append(fields, gradeField(grades))
		}
		g.AddFields(fields, reports.Plain(fmt.Sprint(len(means[0])), fmt.Sprint(answers)))
		s.addPublished(&g, system, 2, "content_grade", "style_grade", "fluency_grade")
	}
	if len(graded) > 0 && !s.byModel {
		fields := reports.Plain("Krippendorff's α")
		for a := range aspects {
			var units [][]float64
			for _, q := range graded {
				units = append(units, s.gradesOf(q, a))
			}
			fields = append(fields, coefficient(statistics.Alpha(units)))
		}
		g.Lines = append(g.Lines, g.Line(reports.TotalLine, fields))
	}
	return g
}

// choices is the lower half of Table 3.
func (s survey) choices() reports.Grid {
	ours := s.design.Ours
	g := matchGrid(s.table.Marked(ours)+" against", "Better", "Neither", "Worse")
	for _, other := range opponents(ours, s.present(s.design.Systems)) {
		g.AddFields(reports.Plain(s.table.Marked(other)), s.contest(runlog.Choose, match{ours, other}))
		s.addPublished(&g, ours+" against "+other, 1, "better", "same", "worse")
	}
	return g
}

// ranks says how often raters put each pair of rows in the order that was meant.
func (s survey) ranks() reports.Grid {
	g := matchGrid("Ranked by "+s.raters(), "Agree", "Tie", "Disagree")
	rows := s.present(s.design.Rank)
	var all []match
	for i, higher := range rows {
		for _, lower := range rows[:i] {
			all = append(all, match{higher, lower})
			g.AddFields(reports.Plain(s.table.Marked(higher)+" above "+s.table.Marked(lower)), s.contest(runlog.Rank, match{higher, lower}))
		}
	}
	if len(all) > 1 {
		g.Lines = append(g.Lines, g.Line(reports.TotalLine, slices.Concat(reports.Plain("All pairs"), s.contest(runlog.Rank, all...))))
	}
	if len(all) > 0 {
		s.addPublished(&g, "study", 1, "agreement")
	}
	return g
}

func matchGrid(label, better, same, worse string) reports.Grid {
	return reports.Grid{Header: slices.Concat([]string{label}, voteHeader(better, same, worse), []string{"Answers", "α"}), TextWidths: []int{reports.LabelWidth}}
}

// addPublished adds a line with a system's published figures, if it has any.
func (s survey) addPublished(g *reports.Grid, system string, d reports.Decimals, scores ...string) {
	fields, found := reports.Plain(reports.PublishedLabel), false
	for _, score := range scores {
		cell := reports.Cell{Published: reports.Published(s.table.Published, system, score), Decimals: d}
		fields, found = append(fields, reports.Field{Text: cell.PublishedText()}), found || cell.Published != nil
	}
	if found {
		g.Lines = append(g.Lines, g.Line(reports.PublishedLine, fields))
	}
}

// A match is the system that should come out higher, and the other.
type match [2]string

// leads says for each rater whether output a is above output b (1), level with it
// or below (−1).
func (s survey) leads(q runlog.Question, a, b int) []float64 {
	var leads []float64
	for _, marks := range s.answers(q) {
		leads = append(leads, float64(cmp.Compare(marks[a], marks[b])))
	}
	return leads
}

// contest returns the figures of a matchGrid for some matches together.
func (s survey) contest(kind runlog.QuestionKind, matches ...match) []reports.Field {
	var (
		votes                     []vote
		units                     [][]float64
		asked, identical, answers int
	)
	for _, q := range s.questions {
		if q.Kind != kind || q.OutputOf(matches[0][0]) < 0 || q.OutputOf(matches[0][1]) < 0 {
			continue
		}
		if !q.Asked() {
			identical++
			continue
		}
		if asked++; s.ratings[q.ID] == nil {
			continue
		}
		var all []float64
		seen := map[[2]int]bool{}
		for _, m := range matches {
			a, b := q.OutputOf(m[0]), q.OutputOf(m[1])
			leads := s.leads(q, a, b)
			all = append(all, leads...)
			if pair := [2]int{min(a, b), max(a, b)}; a != b && !seen[pair] {
				units, seen[pair] = append(units, leads), true
			}
		}
		votes, answers = append(votes, voteOf(all...)), answers+len(s.ratings[q.ID])
	}
	// Ties that need no rater come in step with the answers, or they would swamp the first ones.
	if asked > 0 {
		identical = int(math.Round(float64(identical*len(votes)) / float64(asked)))
	}
	votes = append(votes, slices.Repeat([]vote{voteOf(0)}, identical)...)
	return append(voteFields(votes), reports.Field{Text: fmt.Sprint(answers)}, coefficient(statistics.Alpha(units)))
}
