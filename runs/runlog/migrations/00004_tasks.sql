-- +goose Up

ALTER TABLE experiment_datasets ADD COLUMN task TEXT NOT NULL DEFAULT 'describe';
UPDATE experiment_datasets SET task = 'rewrite' WHERE data IN (SELECT data FROM instances WHERE position = 0 AND record = 'null');

-- A score that needs a level is no result of a run that was asked for none.
DROP VIEW detailed_results;
CREATE VIEW detailed_results AS
SELECT e.experiment, e.dataset, e.system, r.seed, s.name AS score, s.value, g.signature, e.run, s.resampled, s.slices
FROM experiment_runs e
JOIN experiment_datasets d USING (experiment, dataset)
JOIN json_each(d.columns) c
JOIN runs r ON r.id = e.run
JOIN scores s ON s.run = e.run AND s.metric = c.value ->> 'metric'
    AND s.version = c.value ->> 'version' AND s.name = c.value ->> 'name'
JOIN scorings g ON g.run = s.run AND g.metric = s.metric AND g.version = s.version
WHERE r.level != '' OR c.value ->> 'needs_level' IS NULL;
