-- +goose Up

-- A row that is one file of outputs, from a system that is not known to be deterministic.
ALTER TABLE experiment_runs ADD COLUMN one_draw INTEGER NOT NULL DEFAULT 0;
UPDATE experiment_runs SET one_draw = 1 WHERE run IN (SELECT id FROM runs WHERE method = 'outputs' AND seed IS NULL);
