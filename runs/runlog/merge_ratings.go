package runlog

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// sameStudy and sameAnswer hold of a row t of theirs and a row o of ours, whose ids say nothing.
const (
	sameStudy  = `(o.experiment, o.design, o.samples) = (t.experiment, t.design, t.samples)`
	sameAnswer = `(o.experiment, o.question, o.rater, o.marks, o.given) = (t.experiment, t.question, t.rater, t.marks, t.given)`
)

// otherStudy describes their latest study of an experiment, if it and ours were frozen apart.
func (m *merger) otherStudy(ctx context.Context, experiment string) (string, error) {
	found, err := m.ours.column(ctx, `
		WITH ours AS (SELECT max(id) AS id FROM main.studies WHERE experiment = ?1), latest AS (SELECT max(id) AS id FROM theirs.studies WHERE experiment = ?1)
		SELECT design || samples FROM theirs.studies JOIN latest USING (id), ours WHERE ours.id IS NOT NULL AND NOT EXISTS (
			SELECT 1 FROM main.studies o JOIN theirs.studies t ON `+sameStudy+` WHERE o.id = ours.id OR t.id = latest.id)`, experiment)
	return strings.Join(found, ""), err
}

// moveStudy gives a study to another experiment. Answers also stay, for the questions that both studies ask.
var moveStudy = []string{
	`UPDATE studies SET experiment = ?2 WHERE experiment = ?1`,
	`INSERT INTO answers SELECT NULL, ?2, question, rater, marks, given FROM answers WHERE experiment = ?1 ORDER BY id`,
	`INSERT OR IGNORE INTO model_answers SELECT ?2, model, question, marks, served, reply FROM model_answers WHERE experiment = ?1`,
	`INSERT OR IGNORE INTO exclusions SELECT ?2, rater, question, marks FROM exclusions WHERE experiment = ?1`,
}

// addStudies puts their new studies after ours. If ours is the later, it has all of theirs already.
var addStudies = []string{
	`DELETE FROM theirs.questions WHERE study IN (SELECT t.id FROM theirs.studies t JOIN main.studies o ON ` + sameStudy + `)`,
	`DELETE FROM theirs.studies WHERE id NOT IN (SELECT study FROM theirs.questions)`,
	`CREATE TABLE theirs.shift AS SELECT max(id) AS n FROM (SELECT id FROM main.studies UNION SELECT id FROM theirs.studies)`,
	`UPDATE theirs.questions SET study = study + (SELECT n FROM theirs.shift)`,
	`UPDATE theirs.studies SET id = id + (SELECT n FROM theirs.shift)`,
	`INSERT INTO main.studies SELECT * FROM theirs.studies`,
	`INSERT INTO main.questions SELECT * FROM theirs.questions ORDER BY rowid`,
}

// separateRaters goes by tokens. A numbered rater with another token is another person, and
// one with a known token has the name that this log gives them. Other names are people's own.
func (m *merger) separateRaters(ctx context.Context) error {
	type renaming struct{ experiment, name, token, ours string }
	var (
		r   renaming
		all []renaming
	)
	err := m.ours.each(ctx, `
		SELECT t.experiment, t.name, t.token, coalesce(known.name, '') FROM theirs.raters t
		LEFT JOIN main.raters known USING (token)
		LEFT JOIN main.raters o ON (o.experiment, o.name) = (t.experiment, t.name)
		WHERE known.name != t.name OR known.name IS NULL AND o.name GLOB 'rater-[0-9]*'
		ORDER BY length(t.name)`, nil,
		[]any{&r.experiment, &r.name, &r.token, &r.ours}, func() { all = append(all, r) })
	naming, tablesErr := m.theirs.tablesWith(ctx, "rater")
	return cmp.Or(err, tablesErr, m.theirs.transact(ctx, func(b *batch) {
		for _, r := range all {
			name := cmp.Or(r.ours, r.name+"-"+shortHash(2, r.token))
			if r.ours == "" {
				m.conflict("%s of %s has another link there, and so is taken for another person, %s", r.name, r.experiment, name)
			}
			b.exec(`UPDATE OR IGNORE raters SET name = ? WHERE token = ?`, name, r.token)
			for _, table := range naming {
				b.exec(fmt.Sprintf(`UPDATE OR IGNORE %q SET rater = ? WHERE (experiment, rater) = (?, ?)`, table), name, r.experiment, r.name)
			}
		}
	}))
}

// settleAnswers decides which answer counts where a rater has one in each log: theirs if it
// corrects ours, and else ours.
func (m *merger) settleAnswers(ctx context.Context) error {
	const latest = `(SELECT experiment, question, rater, marks, given, max(id) FROM %s.answers GROUP BY 1, 2, 3)`
	err := m.ours.transact(ctx, func(b *batch) {
		b.exec(`CREATE TABLE theirs.settled AS
			SELECT experiment, question, rater, iif(ours_known AND NOT theirs_known, their_marks, marks) AS marks,
				iif(ours_known AND NOT theirs_known, their_given, given) AS given, marks != their_marks AND NOT ours_known AND NOT theirs_known AS clash
			FROM (
				SELECT experiment, question, rater, o.marks, o.given, t.marks AS their_marks, t.given AS their_given,
					EXISTS (SELECT 1 FROM theirs.answers t WHERE ` + sameAnswer + `) AS ours_known,
					EXISTS (SELECT 1 FROM main.answers o WHERE ` + sameAnswer + `) AS theirs_known
				FROM ` + fmt.Sprintf(latest, "main") + ` o JOIN ` + fmt.Sprintf(latest, "theirs") + ` t USING (experiment, question, rater))`)
	})
	var (
		experiment, rater, question string
		n                           int
	)
	return cmp.Or(err, m.ours.each(ctx, `SELECT experiment, rater, min(question), count(*) FROM theirs.settled WHERE clash GROUP BY 1, 2`, nil,
		[]any{&experiment, &rater, &question, &n}, func() {
			m.conflict("%s answered %d of the questions of %s otherwise there, such as %s; this folder's answers count, and the others are kept in the log", rater, n, experiment, question)
		}))
}

// addAnswers ends by repeating each settled answer that is no longer its rater's last.
var addAnswers = []string{
	`INSERT INTO main.answers SELECT NULL, experiment, question, rater, marks, given FROM theirs.answers t
		WHERE NOT EXISTS (SELECT 1 FROM main.answers o WHERE ` + sameAnswer + `) ORDER BY id`,
	`INSERT INTO main.answers SELECT NULL, experiment, question, rater, marks, given FROM theirs.settled t
		WHERE marks != (SELECT marks FROM main.answers o WHERE (o.experiment, o.question, o.rater) = (t.experiment, t.question, t.rater) ORDER BY id DESC LIMIT 1)`,
}
