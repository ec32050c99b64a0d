package study

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// ErrNotBegun says that an experiment has no frozen study.
var ErrNotBegun = errors.New("rating has not begun")

// Freeze draws the questions of an experiment's study from its outputs as they are
// now, and opens it. Answers to questions that were asked before still count.
func Freeze(ctx context.Context, log *runlog.Log, experiment string) (*Study, error) {
	e, err := log.Experiment(ctx, experiment)
	if err != nil {
		return nil, err
	}
	if e.Study == nil {
		return nil, fmt.Errorf(`the spec of %q has no "study"; add one, such as {systems: [rule, lstm], ours: lstm}, and run it again`, experiment)
	}
	study := &runlog.Study{Design: *e.Study, Samples: Samples(e)}
	for _, system := range slices.Concat(e.Study.Systems, e.Study.Rank) {
		if !slices.ContainsFunc(study.Samples, func(s runlog.Sample) bool { _, ok := s.Runs[system]; return ok }) {
			return nil, fmt.Errorf(`no dataset of the study has a row %q; correct the spec's "study", where a point of a sweep goes by its row's name, and run it again`, system)
		}
	}
	for _, sample := range study.Samples {
		questions, err := draw(ctx, log, study.Design, sample)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", sample.Dataset, err)
		}
		study.Questions = append(study.Questions, questions...)
	}
	if !slices.ContainsFunc(study.Questions, runlog.Question.Asked) {
		return nil, errors.New("the rows to rank wrote the same sentences, so there is nothing to ask; rank others")
	}
	earlier, err := log.Study(ctx, experiment)
	if err != nil {
		return nil, err
	}
	keepIDs(study, earlier)
	if err := log.FreezeStudy(ctx, experiment, study); err != nil {
		return nil, err
	}
	return Open(ctx, log, experiment)
}

// keepIDs gives a question the ID of an earlier one that differs only in spacing, so that its answers still count.
func keepIDs(study, earlier *runlog.Study) {
	if earlier == nil {
		return
	}
	unspaced := func(q runlog.Question) string { return strings.NewReplacer(" ", "", "_", "").Replace(string(shown(q))) }
	ids, taken := map[string]string{}, map[string]bool{}
	for _, q := range earlier.Questions {
		ids[unspaced(q)] = q.ID
	}
	for _, q := range study.Questions {
		taken[q.ID] = true
	}
	for i, q := range study.Questions {
		if id, ok := ids[unspaced(q)]; ok && !taken[id] {
			study.Questions[i].ID, taken[id] = id, true
		}
	}
}

// Samples names the runs that an experiment's study would take now: the first
// finished one of each of its rows, or "" where there is none yet.
func Samples(e runlog.Experiment) []runlog.Sample {
	var samples []runlog.Sample
	for _, t := range e.Tables {
		runs := map[string]string{}
		for _, row := range t.Rows {
			if slices.Contains(e.Study.Systems, row.System) || slices.Contains(e.Study.Rank, row.System) {
				runs[row.System] = ""
				if i := slices.IndexFunc(row.Runs, func(r *runlog.Run) bool { return r.State == runlog.Done }); i >= 0 {
					runs[row.System] = row.Runs[i].ID
				}
			}
		}
		if e.Study.Covers(t.Dataset) && len(runs) > 0 {
			samples = append(samples, runlog.Sample{Dataset: t.Dataset, Title: t.Title, Task: t.Task, Generated: t.Generated, Hash: t.Hash, Runs: runs})
		}
	}
	return samples
}

// draw returns the questions about one dataset.
func draw(ctx context.Context, log *runlog.Log, design spec.Study, sample runlog.Sample) ([]runlog.Question, error) {
	size, err := log.TestSize(ctx, sample.Hash)
	if err != nil {
		return nil, err
	}
	positions := corpus.Order(size, design.Seed)[:min(size, design.Instances)]
	slices.Sort(positions)
	instances, err := log.InstancesAt(ctx, sample.Hash, positions)
	if err != nil {
		return nil, err
	}
	convention, err := reports.Convention(ctx, log, sample.Task, sample.Hash)
	if err != nil {
		return nil, err
	}
	sentences := map[string][]string{} // by system
	for _, system := range slices.Sorted(maps.Keys(sample.Runs)) {
		if sample.Runs[system] == "" {
			return nil, fmt.Errorf(`%s has no finished run to rate; finish "ctrltext run" first`, system)
		}
		if sentences[system], err = log.OutputsAt(ctx, sample.Runs[system], positions); err != nil {
			return nil, err
		}
		for i, s := range sentences[system] {
			sentences[system][i] = convention.Shown(instances[i], corpus.Fields(s))
		}
	}
	var grades, choices, ranks []runlog.Question
	for i, in := range instances {
		// A ranking shows no input, which would give away the output that is closest to it.
		given := runlog.Question{Dataset: sample.Dataset, Position: positions[i]}
		if ranked := distinctOutputs(design.Rank, sentences, i); len(ranked) > 0 {
			ranks = append(ranks, ask(runlog.Rank, given, ranked...))
		}
		given.Record, given.Reference = in.Record, convention.Shown(in, in.Reference)
		if in.Control != "" {
			given.Record = corpus.Record{{Type: "level", Value: string(in.Control)}}
		}
		graded := distinctOutputs(design.Systems, sentences, i)
		for _, o := range graded {
			grades = append(grades, ask(runlog.Grade, given, o))
		}
		choices = append(choices, pairs(given, graded, design.Ours)...)
	}
	for _, questions := range [][]runlog.Question{grades, choices, ranks} {
		// Until now their order has followed the systems.
		slices.SortFunc(questions, func(a, b runlog.Question) int { return strings.Compare(a.ID, b.ID) })
	}
	return slices.Concat(grades, choices, ranks), nil
}

// distinctOutputs returns what some systems wrote for one instance, each text once.
func distinctOutputs(systems []string, sentences map[string][]string, instance int) []runlog.Output {
	var outputs []runlog.Output
	for _, system := range systems {
		if sentences[system] == nil {
			continue
		}
		written := sentences[system][instance]
		i := slices.IndexFunc(outputs, func(o runlog.Output) bool { return o.Text == written })
		if i < 0 {
			i, outputs = len(outputs), append(outputs, runlog.Output{Text: written})
		}
		outputs[i].Systems = append(outputs[i].Systems, system)
	}
	return outputs
}

// pairs sets our output against each of the others.
func pairs(given runlog.Question, outputs []runlog.Output, ours string) []runlog.Question {
	at := runlog.Question{Outputs: outputs}.OutputOf(ours)
	if at < 0 {
		return nil
	}
	var questions []runlog.Question
	for i, o := range outputs {
		if i != at {
			questions = append(questions, ask(runlog.Choose, given, o, runlog.Output{Text: outputs[at].Text, Systems: []string{ours}}))
		} else if len(o.Systems) > 1 {
			questions = append(questions, ask(runlog.Choose, given, o))
		}
	}
	return questions
}

// ask completes a question. Its ID starts with a letter, so that no spreadsheet
// takes it for a number.
func ask(kind runlog.QuestionKind, q runlog.Question, outputs ...runlog.Output) runlog.Question {
	q.Kind, q.Outputs = kind, outputs
	slices.SortFunc(q.Outputs, func(a, b runlog.Output) int { return strings.Compare(a.Text, b.Text) })
	q.ID = fmt.Sprintf("q%.8x", sha256.Sum256(shown(q)))
	return q
}

// shown encodes all that a question shows.
func shown(q runlog.Question) []byte {
	parts := []any{q.Dataset, q.Position, q.Kind, q.Record, q.Reference}
	for _, o := range q.Outputs {
		parts = append(parts, o.Text)
	}
	encoded, _ := json.Marshal(parts) // Strings and numbers always encode.
	return encoded
}
