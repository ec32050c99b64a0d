package runlog

import "context"

// A Summary says what an experiment holds and how far it has got.
type Summary struct {
	Name, Title string
	Planned     string // in UTC
	Datasets    []string
	Generated   bool // if any dataset is
	// Done and Failed are counts among Runs.
	Runs, Done, Failed int
}

// Summaries describes each experiment, the most recently planned first.
func (l *Log) Summaries(ctx context.Context) ([]Summary, error) {
	var (
		s   Summary
		all []Summary
	)
	err := l.each(ctx, `
		SELECT name, title, planned,
			(SELECT json_group_array(dataset ORDER BY position) FROM experiment_datasets WHERE experiment = name),
			(SELECT max(generated) FROM experiment_datasets WHERE experiment = name),
			count(*), sum(state = 'done'), sum(state = 'failed')
		FROM experiments JOIN experiment_runs ON experiment = name JOIN runs ON id = run
		GROUP BY name ORDER BY planned DESC, name`, nil,
		[]any{&s.Name, &s.Title, &s.Planned, asJSON(&s.Datasets), &s.Generated, &s.Runs, &s.Done, &s.Failed},
		func() { all = append(all, s) })
	return all, err
}
