package runlog

import "context"

// A ModelAnswer is a chat model's reply to one of a study's questions.
type ModelAnswer struct {
	// Model is as it was asked for, and Served as its server names it.
	Model, Served   string
	Question, Reply string
	// Marks is nil if the reply holds no answer.
	Marks Marks
}

// SaveModelAnswers replaces the same models' answers to the same questions.
func (l *Log) SaveModelAnswers(ctx context.Context, experiment string, answers []ModelAnswer) error {
	return l.transact(ctx, func(b *batch) {
		for _, a := range answers {
			b.exec(`REPLACE INTO model_answers VALUES (?, ?, ?, ?, ?, ?)`, experiment, a.Model, a.Question, asJSON(&a.Marks), a.Served, a.Reply)
		}
	})
}

// ModelAnswers returns an experiment's, by model.
func (l *Log) ModelAnswers(ctx context.Context, experiment string) (map[string][]ModelAnswer, error) {
	var a ModelAnswer
	all := map[string][]ModelAnswer{}
	return all, l.each(ctx, `SELECT model, served, question, reply, marks FROM model_answers WHERE experiment = ?`, []any{experiment},
		[]any{&a.Model, &a.Served, &a.Question, &a.Reply, asJSON(&a.Marks)}, func() { all[a.Model] = append(all[a.Model], a) })
}
