-- +goose Up

-- Runs that differ only in their level share one training, in the folder _work/WORK.
ALTER TABLE runs ADD COLUMN work TEXT NOT NULL DEFAULT '';
UPDATE runs SET work = id;
ALTER TABLE runs ADD COLUMN level TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN device TEXT NOT NULL DEFAULT 'cpu';

ALTER TABLE instances ADD COLUMN level TEXT NOT NULL DEFAULT '';

ALTER TABLE experiments ADD COLUMN study TEXT NOT NULL DEFAULT 'null'; -- JSON

-- The Slurm jobs whose results have not all been collected.
CREATE TABLE jobs (
    id        TEXT PRIMARY KEY,          -- as squeue prints it
    work      TEXT NOT NULL,             -- runs.work, stages.id or a judge's folder
    label     TEXT NOT NULL,
    dir       TEXT NOT NULL,             -- the job's own folder, within the output folder
    collected INTEGER NOT NULL DEFAULT 0 -- how many of its messages are in the log
) STRICT;
