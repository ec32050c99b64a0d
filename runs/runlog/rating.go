package runlog

import (
	"context"
	"crypto/rand"
)

// Marks answer a question. For [Grade] they are the grades of content, style and
// fluency. Otherwise each output has one, which is higher for the better or the
// more formal.
type Marks []int

// Ratings holds answers by question, and then by rater.
type Ratings map[string]map[string]Marks

// Set adds an answer, or replaces it.
func (r Ratings) Set(question, rater string, marks Marks) {
	if r[question] == nil {
		r[question] = map[string]Marks{}
	}
	r[question][rater] = marks
}

// An Answer is a rater's to one question.
type Answer struct {
	Rater, Question string
	Marks           Marks
}

// An Exclusion keeps one answer from counting or, with no Question, all of a rater's.
type Exclusion struct {
	Answer
	// Lifted ends the exclusion instead.
	Lifted bool
}

// SaveRatings stores all of some answers and exclusions, or none. They are on disk when it returns.
func (l *Log) SaveRatings(ctx context.Context, experiment string, ratings Ratings, exclusions ...Exclusion) error {
	return l.transact(ctx, func(b *batch) {
		for _, x := range exclusions {
			query := `INSERT OR IGNORE INTO exclusions VALUES (?, ?, ?, ?)`
			if x.Lifted {
				query = `DELETE FROM exclusions WHERE (experiment, rater, question, marks) = (?, ?, ?, ?)`
			}
			b.exec(query, experiment, x.Rater, x.Question, asJSON(&x.Marks))
		}
		for question, answers := range ratings {
			for rater, marks := range answers {
				b.exec(`INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, datetime())`, experiment, question, rater, asJSON(&marks))
			}
		}
	})
}

// Ratings returns each rater's latest answer to each question of an experiment, unless it is excluded.
func (l *Log) Ratings(ctx context.Context, experiment string) (Ratings, error) {
	return l.readRatings(ctx, `SELECT question, rater, marks FROM ratings WHERE experiment = ?`, experiment)
}

// Answers is [Log.Ratings] with the excluded ones.
func (l *Log) Answers(ctx context.Context, experiment string) (Ratings, error) {
	return l.readRatings(ctx, `SELECT question, rater, marks FROM answers WHERE experiment = ? ORDER BY id`, experiment)
}

// RaterNames lists all who have a link or an answer.
func (l *Log) RaterNames(ctx context.Context, experiment string) ([]string, error) {
	return l.column(ctx, `SELECT name FROM raters WHERE experiment = ?1 UNION SELECT rater FROM answers WHERE experiment = ?1`, experiment)
}

// ExcludedRaters names those of whom no answer counts.
func (l *Log) ExcludedRaters(ctx context.Context, experiment string) ([]string, error) {
	return l.column(ctx, `SELECT rater FROM exclusions WHERE (experiment, question) = (?, '') ORDER BY rater`, experiment)
}

func (l *Log) readRatings(ctx context.Context, query, experiment string) (Ratings, error) {
	var (
		question, rater string
		marks           Marks
	)
	ratings := Ratings{}
	err := l.each(ctx, query, []any{experiment}, []any{&question, &rater, asJSON(&marks)}, func() { ratings.Set(question, rater, marks) })
	return ratings, err
}

// A Rater is someone with a link to the rating page.
type Rater struct{ Name, Token string }

// Invite gives each of some names a token, unless it has one, and returns all the
// experiment's raters.
func (l *Log) Invite(ctx context.Context, experiment string, names []string) ([]Rater, error) {
	err := l.transact(ctx, func(b *batch) {
		for _, name := range names {
			b.exec(`INSERT INTO raters VALUES (?, ?, ?) ON CONFLICT (experiment, name) DO NOTHING`, experiment, name, rand.Text())
		}
	})
	if err != nil {
		return nil, err
	}
	var (
		r      Rater
		raters []Rater
	)
	err = l.each(ctx, `SELECT name, token FROM raters WHERE experiment = ? ORDER BY rowid`, []any{experiment},
		[]any{&r.Name, &r.Token}, func() { raters = append(raters, r) })
	return raters, err
}
