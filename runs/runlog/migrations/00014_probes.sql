-- +goose Up

-- JSON: how each of the judge's scores answers to damaged sentences.
ALTER TABLE judges ADD COLUMN probes TEXT NOT NULL DEFAULT 'null';
