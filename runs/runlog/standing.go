package runlog

import "context"

// A Standing says how far one run of an experiment has got. It is far quicker to
// read than the [Experiment].
type Standing struct {
	Experiment, Dataset, System string
	Seed                        *uint64
	Run, Work, Stage            string
	State                       State
	// Error says why the run, or a scoring of it, failed.
	Error string
	// Unscored counts the experiment's columns that the run has no score in.
	Unscored int
}

// Standings lists the runs of all experiments, in the order of their tables.
func (l *Log) Standings(ctx context.Context) ([]Standing, error) {
	var (
		s   Standing
		all []Standing
	)
	err := l.each(ctx, `
		WITH wanted AS MATERIALIZED (
			SELECT experiment, dataset, value ->> 'metric' AS metric, value ->> 'version' AS version, value ->> 'name' AS name
			FROM experiment_datasets, json_each(columns))
		SELECT e.experiment, e.dataset, system, seed, id, work, stage, state,
			coalesce(max(g.metric || ': ' || nullif(g.error, '')), r.error), count(w.name) - count(s.name)
		FROM experiment_runs e
		JOIN experiment_datasets d USING (experiment, dataset)
		JOIN runs r ON r.id = e.run
		LEFT JOIN wanted w USING (experiment, dataset)
		LEFT JOIN scorings g ON (g.run, g.metric, g.version) = (r.id, w.metric, w.version)
		LEFT JOIN scores s ON (s.run, s.metric, s.version, s.name) = (r.id, w.metric, w.version, w.name)
		GROUP BY e.experiment, d.position, e.position ORDER BY e.experiment, d.position, e.position`, nil,
		[]any{&s.Experiment, &s.Dataset, &s.System, &s.Seed, &s.Run, &s.Work, &s.Stage, &s.State, &s.Error, &s.Unscored},
		func() { all = append(all, s) })
	return all, err
}
