-- +goose Up

-- A run on dev answers the dev sample. It shares its fit with a run on test, and stores no outputs.
ALTER TABLE runs ADD COLUMN on_dev INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN dev_score REAL; -- NULL until such a run is done

-- The points that compete for a system's row are listed after it, with their runs on dev.
ALTER TABLE experiment_runs ADD COLUMN point_of TEXT NOT NULL DEFAULT ''; -- that system
ALTER TABLE experiment_runs ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;

CREATE VIEW dev_results AS
SELECT e.experiment, e.dataset, e.point_of AS system, e.swept, r.seed, r.dev_score, e.chosen, e.run
FROM experiment_runs e JOIN runs r ON r.id = e.run
WHERE r.dev_score IS NOT NULL AND r.changed = '' AND r.disputed = '';
