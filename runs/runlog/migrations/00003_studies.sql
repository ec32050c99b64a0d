-- +goose Up

-- Nothing here points at a plan or a run, so no change to those can lose a rating.

-- An experiment's study is its latest row.
CREATE TABLE studies (
    id         INTEGER PRIMARY KEY,
    experiment TEXT NOT NULL,
    frozen     TEXT NOT NULL,
    design     TEXT NOT NULL, -- JSON: the spec's study
    samples    TEXT NOT NULL  -- JSON: the data and the runs that the sentences came from
) STRICT;

CREATE TABLE questions (
    study     INTEGER NOT NULL REFERENCES studies,
    id        TEXT NOT NULL,    -- a hash of the instance and of all that raters see
    dataset   TEXT NOT NULL,
    position  INTEGER NOT NULL,
    kind      TEXT NOT NULL CHECK (kind IN ('grade', 'choose', 'rank')),
    record    TEXT NOT NULL,    -- JSON
    reference TEXT NOT NULL,
    outputs   TEXT NOT NULL     -- JSON: each distinct text, with the systems that wrote it
) STRICT;
CREATE INDEX questions_by_study ON questions (study);

CREATE TABLE raters (
    experiment TEXT NOT NULL,
    name       TEXT NOT NULL,
    token      TEXT NOT NULL UNIQUE, -- the secret part of the rater's link
    PRIMARY KEY (experiment, name)
) STRICT;

-- Rows are only ever added. A correction is a later row.
CREATE TABLE answers (
    id         INTEGER PRIMARY KEY,
    experiment TEXT NOT NULL,
    question   TEXT NOT NULL,
    rater      TEXT NOT NULL,
    marks      TEXT NOT NULL, -- JSON: a grade for each aspect, or a place for each output
    given      TEXT NOT NULL
) STRICT;
CREATE INDEX answers_by_question ON answers (experiment, question, rater);

CREATE VIEW ratings AS
SELECT experiment, question, rater, marks, max(id) AS answer FROM answers GROUP BY experiment, question, rater;
