package runlog

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments/spec"
)

// A Study is a spec's study with its sentences, as they were when rating began.
type Study struct {
	Design    spec.Study
	Samples   []Sample
	Questions []Question
}

// A Sample says where a study's sentences for one dataset came from.
type Sample struct {
	Dataset string `json:"dataset"`
	Title   string `json:"title"`
	// Task is empty in a study from before those of rewriting could be graded.
	Task      corpus.Task       `json:"task,omitempty"`
	Generated bool              `json:"generated"`
	Hash      string            `json:"data"`
	Runs      map[string]string `json:"runs"` // by system
}

// A Question is one thing to rate. Its sentences are ordinary text, and not tokens.
type Question struct {
	ID       string
	Dataset  string
	Position int
	Kind     QuestionKind
	// Task is its sample's, and is filled in when the study is read.
	Task corpus.Task
	// Record is x, or else the level that the input asks for.
	Record    corpus.Record
	Reference string
	// Outputs are in alphabetical order, which tells nothing of their systems.
	Outputs []Output
}

// QuestionKind says what a rater is to do.
type QuestionKind string

// The kinds of question.
const (
	Grade  QuestionKind = "grade"  // one output, in each aspect
	Choose QuestionKind = "choose" // the better of two outputs
	Rank   QuestionKind = "rank"   // outputs by how formal they are
)

// An Output is a sentence, with all the systems that wrote it.
type Output struct {
	Text    string   `json:"text"`
	Systems []string `json:"systems"`
}

// Asked is false where the outputs to compare are the same, which is a tie.
func (q Question) Asked() bool { return q.Kind == Grade || len(q.Outputs) > 1 }

// OutputOf returns the index of a system's output, or -1.
func (q Question) OutputOf(system string) int {
	return slices.IndexFunc(q.Outputs, func(o Output) bool { return slices.Contains(o.Systems, system) })
}

// FreezeStudy makes a study the experiment's. Earlier ones stay in the log.
func (l *Log) FreezeStudy(ctx context.Context, experiment string, s *Study) error {
	return l.transact(ctx, func(b *batch) {
		b.exec(`INSERT INTO studies VALUES (NULL, ?, datetime(), ?, ?)`, experiment, asJSON(&s.Design), asJSON(&s.Samples))
		for _, q := range s.Questions {
			b.exec(`INSERT INTO questions VALUES ((SELECT max(id) FROM studies), ?, ?, ?, ?, ?, ?, ?)`,
				q.ID, q.Dataset, q.Position, q.Kind, asJSON(&q.Record), q.Reference, asJSON(&q.Outputs))
		}
	})
}

// Study returns an experiment's frozen study, or nil if rating has not begun.
func (l *Log) Study(ctx context.Context, experiment string) (*Study, error) {
	var (
		s  Study
		id int
		q  Question
	)
	err := l.each(ctx, `SELECT id, design, samples FROM studies WHERE experiment = ? ORDER BY id DESC LIMIT 1`, []any{experiment},
		[]any{&id, asJSON(&s.Design), asJSON(&s.Samples)}, func() {})
	if err != nil || id == 0 {
		return nil, err
	}
	err = l.each(ctx, `SELECT id, dataset, position, kind, record, reference, outputs FROM questions WHERE study = ? ORDER BY rowid`, []any{id},
		[]any{&q.ID, &q.Dataset, &q.Position, &q.Kind, asJSON(&q.Record), &q.Reference, asJSON(&q.Outputs)},
		func() {
			for _, sample := range s.Samples {
				if sample.Dataset == q.Dataset {
					q.Task = sample.Task
				}
			}
			s.Questions = append(s.Questions, q)
		})
	return &s, err
}
