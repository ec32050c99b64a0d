-- +goose Up

-- JSON: how the row's system differs from its paper's.
ALTER TABLE experiment_runs ADD COLUMN departures TEXT NOT NULL DEFAULT 'null';
