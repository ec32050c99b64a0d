package classifier

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// audit asks about each tuple of a human sentence's record and as many that are not
// in it, and then about a value put in the wrong slot.
func (c *classifier) audit(ctx context.Context, train, split []corpus.Instance) ([]experiments.Check, error) {
	e := newSampler(train, 2)
	var balanced, misplaced []query
	for _, in := range split {
		p := pair{in.Record, in.Sentence}
		q := query{sentence: in.Sentence}
		for _, stated := range in.Record {
			if unstated, ok := e.unstated(p); ok {
				q.yes, q.no = append(q.yes, stated), append(q.no, unstated)
			}
		}
		if len(q.yes) > 0 {
			balanced = append(balanced, q)
		}
		if s, guest, _, ok := e.misplace(p); ok {
			misplaced = append(misplaced, query{sentence: s, no: corpus.Record{guest}})
		}
	}
	var checks []experiments.Check
	for _, check := range []struct {
		name    string
		queries []query
	}{{"accuracy on balanced pairs", balanced}, {"values in a wrong slot refused", misplaced}} {
		if len(check.queries) == 0 {
			continue
		}
		verdicts, err := c.mark(ctx, check.queries)
		if err != nil {
			return nil, err
		}
		sum := experiments.Sum(verdicts)
		right := sum[statedStat] + sum[oldStat] - sum[staleStat]
		checks = append(checks, experiments.Check{Name: check.name, Value: experiments.Percent(right, sum[wantedStat]+sum[oldStat])})
	}
	return checks, nil
}
