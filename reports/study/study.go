// Package study puts a study's questions to people, on a web page or in CSV files, and
// sums up their answers.
// Nothing that it shows them depends on which system wrote a sentence.
package study

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Study is an experiment's frozen study, open for rating.
type Study struct {
	log        *runlog.Log
	experiment string
	raters     int               // that each question wants
	asked      []runlog.Question // by dataset, and then by kind
	byID       map[string]runlog.Question
}

// Open returns an experiment's study, or [ErrNotBegun].
func Open(ctx context.Context, log *runlog.Log, experiment string) (*Study, error) {
	frozen, err := log.Study(ctx, experiment)
	if err != nil {
		return nil, err
	}
	if frozen == nil {
		return nil, fmt.Errorf(`%w for %q; "ctrltext rate serve" or "export" begins it`, ErrNotBegun, experiment)
	}
	// Labels are not frozen: they change no question, so a study that has begun gains them.
	e, err := log.Outline(ctx, experiment)
	if err != nil {
		return nil, err
	}
	s := &Study{log: log, experiment: experiment, raters: frozen.Design.Raters, byID: map[string]runlog.Question{}}
	for _, q := range frozen.Questions {
		if t := e.Table(q.Dataset); t != nil {
			q.Record = t.Labels.On(q.Record)
		}
		if q.Asked() {
			s.asked, s.byID[q.ID] = append(s.asked, q), q
		}
	}
	return s, nil
}

// Progress says how far rating has got.
func (s *Study) Progress(ctx context.Context) (string, error) {
	ratings, err := s.log.Ratings(ctx, s.experiment)
	if err != nil {
		return "", err
	}
	note, err := leftOut(ctx, s.log, s.experiment, s.asked, ratings)
	return strings.TrimSpace(Progress(s.asked, s.raters, ratings) + " " + note), err
}

// Progress says how far some questions are from having a number of raters each.
func Progress(questions []runlog.Question, raters int, ratings runlog.Ratings) string {
	var asked, complete, answers int
	people := map[string]bool{}
	for _, q := range questions {
		if q.Asked() {
			asked++
		}
		if len(ratings[q.ID]) >= raters {
			complete++
		}
		for rater := range ratings[q.ID] {
			answers, people[rater] = answers+1, true
		}
	}
	return fmt.Sprintf("Raters: %d. Answers: %d. Questions with the %d that each needs: %d of %d.", len(people), answers, raters, complete, asked)
}

// Invite returns all the raters who have a link, after giving one to each of some
// names. If nobody has one even then, it invites as many as each question needs.
func (s *Study) Invite(ctx context.Context, names []string) ([]runlog.Rater, error) {
	var invited []string
	for _, name := range names {
		name, err := raterName(name)
		if err != nil {
			return nil, err
		}
		invited = append(invited, name)
	}
	raters, err := s.log.Invite(ctx, s.experiment, invited)
	if err != nil || len(raters) > 0 {
		return raters, err
	}
	for i := range s.raters {
		invited = append(invited, fmt.Sprintf("rater-%d", i+1))
	}
	return s.log.Invite(ctx, s.experiment, invited)
}

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN .'’_@+-]*$`)

// raterName spells a name in one way, so that Ann and ann are one rater.
func raterName(typed string) (string, error) {
	name := strings.ToLower(corpus.Fields(typed).String())
	if utf8.RuneCountInString(name) > 64 || !namePattern.MatchString(name) {
		return "", fmt.Errorf("%.70q cannot name a rater; start with a letter or digit, and go on with up to 63 of those, spaces or . ' _ @ + -", typed)
	}
	return name, nil
}
