package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Exclude stops some raters' answers from counting or, with undo, lets them count again.
func (s *Study) Exclude(ctx context.Context, names []string, undo bool) error {
	known, err := s.log.RaterNames(ctx, s.experiment)
	if err != nil {
		return err
	}
	var exclusions []runlog.Exclusion
	for _, name := range names {
		if name, err = raterName(name); err != nil {
			return err
		}
		if !slices.Contains(known, name) {
			return fmt.Errorf(`%q has neither a link nor an answer; "ctrltext rate export %s --answers" names the raters`, name, s.experiment)
		}
		exclusions = append(exclusions, runlog.Exclusion{Answer: runlog.Answer{Rater: name}, Lifted: undo})
	}
	return s.log.SaveRatings(ctx, s.experiment, nil, exclusions...)
}

// leftOut says how many stored answers to some questions do not count. It is empty if all do.
func leftOut(ctx context.Context, log *runlog.Log, experiment string, questions []runlog.Question, counted runlog.Ratings) (string, error) {
	answers, err := log.Answers(ctx, experiment)
	n, people := 0, map[string]bool{}
	for _, q := range questions {
		for rater := range answers[q.ID] {
			if counted[q.ID][rater] == nil {
				n, people[rater] = n+1, true
			}
		}
	}
	if n == 0 {
		return "", err
	}
	return fmt.Sprintf("Answers left out: %d. Raters who gave them: %d.", n, len(people)), err
}
