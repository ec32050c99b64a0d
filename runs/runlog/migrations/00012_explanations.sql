-- +goose Up

-- What a report needs to explain itself. The next run of a spec fills in its experiment's.
ALTER TABLE experiment_datasets ADD COLUMN labels TEXT NOT NULL DEFAULT 'null'; -- JSON: the plain name of each type
ALTER TABLE experiment_runs ADD COLUMN summary TEXT NOT NULL DEFAULT '';        -- of its method

-- The sentences that the places of findings count in, as gzipped JSON. NULL where they are the outputs as written.
ALTER TABLE scorings ADD COLUMN tokens BLOB;
