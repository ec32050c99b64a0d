package runlog

import "context"

// A Standing says how far one run of an experiment has got. It is far quicker to
// read than the [Experiment].
type Standing struct {
	Experiment, Dataset, System string
	Seed                        *uint64
	Run, Work, Stage            string
	State                       State
	// Error says why the run, or a scoring of it, failed, or why it is stale.
	Error string
	// Unscored counts the experiment's columns that the run has no score in, and could have.
	Unscored int
}

// Standings lists the runs of all experiments, in the order of their tables.
func (l *Log) Standings(ctx context.Context) ([]Standing, error) {
	var (
		s   Standing
		all []Standing
	)
	const lacks = `(g.error LIKE '` + Unavailable + `%')`
	err := l.each(ctx, `
		WITH wanted AS MATERIALIZED (
			SELECT * FROM (
				SELECT experiment, dataset, value ->> 'metric' AS metric, value ->> 'version' AS version, value ->> 'name' AS name,
					value ->> 'needs_level' AS needs_level
				FROM experiment_datasets, json_each(columns))
			LEFT JOIN column_judges USING (experiment, dataset, metric, version))
		SELECT e.experiment, e.dataset, system, seed, id, work, stage, `+stateColumn+`,
			coalesce(nullif(changed, ''), nullif(disputed, ''), max(g.metric || ': ' || nullif(g.error, '')) FILTER (WHERE NOT `+lacks+`), r.error),
			count(w.name) FILTER (WHERE s.name IS NULL AND `+lacks+` IS NOT TRUE)
		FROM experiment_runs e
		JOIN experiment_datasets d USING (experiment, dataset)
		JOIN runs r ON r.id = e.run
		LEFT JOIN wanted w ON (w.experiment, w.dataset) = (e.experiment, e.dataset) AND NOT r.on_dev AND (r.level != '' OR w.needs_level IS NULL)
		LEFT JOIN scorings g ON (g.run, g.metric, g.version, g.signature) = (r.id, w.metric, w.version, '')
		LEFT JOIN scores s ON (s.run, s.metric, s.version, s.signature, s.name) = (r.id, w.metric, w.version, w.signature, w.name)
		GROUP BY e.experiment, d.position, e.position ORDER BY e.experiment, d.position, e.position`, nil,
		[]any{&s.Experiment, &s.Dataset, &s.System, &s.Seed, &s.Run, &s.Work, &s.Stage, &s.State, &s.Error, &s.Unscored},
		func() { all = append(all, s) })
	return all, err
}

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
			count(*), sum(`+stateColumn+` = 'done'), sum(state = 'failed')
		FROM experiments JOIN experiment_runs ON experiment = name JOIN runs ON id = run
		GROUP BY name ORDER BY planned DESC, name`, nil,
		[]any{&s.Name, &s.Title, &s.Planned, asJSON(&s.Datasets), &s.Generated, &s.Runs, &s.Done, &s.Failed},
		func() { all = append(all, s) })
	return all, err
}
