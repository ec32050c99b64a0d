-- +goose Up

-- Runs that differ only in their level share one training, in the folder _work/WORK.
ALTER TABLE runs ADD COLUMN work TEXT NOT NULL DEFAULT '';
UPDATE runs SET work = id;
ALTER TABLE runs ADD COLUMN level TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN device TEXT NOT NULL DEFAULT 'cpu';

ALTER TABLE instances ADD COLUMN level TEXT NOT NULL DEFAULT '';

ALTER TABLE experiments ADD COLUMN study TEXT NOT NULL DEFAULT 'null'; -- JSON

-- The latest Slurm job for each piece of work.
CREATE TABLE jobs (
    work      TEXT PRIMARY KEY,           -- runs.work, stages.id or a judge's folder
    id        TEXT NOT NULL,              -- as squeue prints it
    dir       TEXT NOT NULL,              -- the job's own folder, within the output folder
    state     TEXT NOT NULL,              -- Slurm's, as last seen
    collected INTEGER NOT NULL DEFAULT 0, -- how many entries of its outbox are in the log
    ended     INTEGER NOT NULL DEFAULT 0, -- whether the last of all is among them
    error     TEXT NOT NULL DEFAULT ''
) STRICT;
