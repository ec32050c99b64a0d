package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Prompts puts each question as a chat model gets it. It holds what a person is shown, in an order of the model's own.
func (s *Study) Prompts(model string) []string {
	prompts := make([]string, len(s.asked))
	for i, q := range s.asked {
		prompts[i] = formFor(model, q).prompt()
	}
	return prompts
}

func (f form) prompt() string {
	parts, title := []string{f.Task}, "Reference"
	if len(f.Record) > 0 {
		lines := []string{"Facts:"}
		for _, t := range f.Record {
			lines = append(lines, strings.TrimSpace(t.Entity+" "+t.Type+": "+t.Value))
		}
		parts = append(parts, strings.Join(lines, "\n"))
	}
	if f.Rewrites {
		title = "Input"
	}
	// Quotes keep a sentence from passing for part of the question.
	if f.Reference != "" {
		parts = append(parts, fmt.Sprintf("%s: %q", title, f.Reference))
	}
	for _, s := range f.Sentences {
		parts = append(parts, fmt.Sprintf("Sentence %s: %q", strings.ToUpper(s.Letter), s.Text))
	}
	var shape []string
	for _, field := range f.Fields {
		var options []string
		for _, o := range field.Options {
			options = append(options, strings.TrimSuffix(fmt.Sprintf("%s (%s)", o.Value, o.Label), " ()"))
		}
		parts = append(parts, fmt.Sprintf("%s: %s Give one of %s.", field.Name, cmp.Or(field.Hint, field.Title+"."), strings.Join(options, ", ")))
		shape = append(shape, field.Name+": …")
	}
	return strings.Join(append(parts, "Reply with these lines, filled in, and nothing else:\n"+strings.Join(shape, "\n")), "\n\n")
}

// labelled finds "content: 4", also in JSON and in Markdown. It takes in the rest of a 3.5 or a 3-4, which are then no option.
var labelled = regexp.MustCompile("(\\w+)[\"*`]*:[ \"*`]*(\\w+(?:[.,–-]\\d+)?)")

// read returns nil unless a reply gives each field one option.
func (f form) read(reply string) runlog.Marks {
	entries := map[string]string{}
	for _, match := range labelled.FindAllStringSubmatch(strings.ToLower(reply), -1) {
		name, value := match[1], match[2]
		if earlier, repeated := entries[name]; repeated && earlier != value {
			value = ""
		}
		entries[name] = value
	}
	marks, _ := f.marks(func(name string) string { return entries[name] })
	return marks
}

// SaveReplies stores a model's reply to each of [Study.Prompts], and counts those that hold no answer.
func (s *Study) SaveReplies(ctx context.Context, model, served string, replies []string) (unread int, err error) {
	answers := make([]runlog.ModelAnswer, len(s.asked))
	for i, q := range s.asked {
		answers[i] = runlog.ModelAnswer{Model: model, Served: served, Question: q.ID, Reply: replies[i], Marks: formFor(model, q).read(replies[i])}
		if answers[i].Marks == nil {
			unread++
		}
	}
	return unread, s.log.SaveModelAnswers(ctx, s.experiment, answers)
}

// modelEvaluation has a panel for each model and dataset.
func modelEvaluation(ctx context.Context, log *runlog.Log, r reports.Report, e runlog.Experiment) (Evaluation, error) {
	answers, answersErr := log.ModelAnswers(ctx, e.Name)
	study, err := log.Study(ctx, e.Name)
	if err = cmp.Or(err, answersErr); err != nil || study == nil {
		return Evaluation{}, err
	}
	v := Evaluation{
		Link: "Model-labelled", Title: "Model-labelled evaluation", Notes: []string{votesNote, "Ranges are 95% intervals over instances."},
		Warnings: append([]string{"No person gave these answers. A chat model did, and they do not compare with people's ratings."}, outdated(e, study)...),
	}
	for _, model := range slices.Sorted(maps.Keys(answers)) {
		for _, sample := range study.Samples {
			if p := newSurvey(r, study, sample, runlog.Ratings{}).modelPanel(answers[model]); p.Notes != nil {
				v.Panels = append(v.Panels, p)
			}
		}
	}
	if v.Panels == nil {
		return Evaluation{}, nil
	}
	return v, nil
}

// modelPanel is zero unless the model has replied to some of the survey's questions.
func (s survey) modelPanel(answers []runlog.ModelAnswer) (p Panel) {
	s.byModel, s.table.Published = true, nil // Those are people's.
	ids := map[string]bool{}
	for _, q := range s.questions {
		ids[q.ID] = true
	}
	if answers = reports.Filter(answers, func(a runlog.ModelAnswer) bool { return ids[a.Question] }); len(answers) == 0 {
		return p
	}
	for _, a := range answers {
		if a.Marks != nil {
			s.ratings.Set(a.Question, a.Model, a.Marks)
		}
	}
	p.Title = reports.TitleOf(s.Title, s.Generated) + ", labelled by " + answers[0].Model
	p.add(s.grades())
	p.add(s.choices())
	p.add(s.ranks())
	p.Notes = []string{fmt.Sprintf("The server names the model %q. Replies: %d. Those that hold no answer, and are left out: %d.",
		answers[0].Served, len(answers), len(answers)-len(s.ratings))}
	return p
}
