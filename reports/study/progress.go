package study

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Raters lays out how far each person with a link or an answer has got.
func (s *Study) Raters(ctx context.Context) (reports.Grid, error) {
	names, namesErr := s.log.RaterNames(ctx, s.experiment)
	excluded, excludedErr := s.log.ExcludedRaters(ctx, s.experiment)
	ratings, err := s.log.Ratings(ctx, s.experiment)
	g := reports.Grid{Header: []string{"Rater", "Answered", "Left"}, TextWidths: []int{reports.LabelWidth}}
	for _, name := range names {
		if slices.Contains(excluded, name) {
			g.Add(name, "excluded", reports.None)
			continue
		}
		queue := s.queue(name, ratings)
		left := len(reports.Filter(queue, func(q runlog.Question) bool { return ratings[q.ID][name] == nil }))
		g.Add(name, strconv.Itoa(len(queue)-left), strconv.Itoa(left))
	}
	return g, cmp.Or(namesErr, excludedErr, err)
}
