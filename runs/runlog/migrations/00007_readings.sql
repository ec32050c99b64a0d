-- +goose Up

-- NULL until a finished run's outputs have been read; then whether they fit their inputs no better than others.
ALTER TABLE runs ADD COLUMN misfit INTEGER;
