-- +goose Up

-- JSON: the calls that a run has made to a model's server.
ALTER TABLE runs ADD COLUMN usage TEXT NOT NULL DEFAULT 'null';

-- In a sample of the test split, an instance's position does not give its id.
ALTER TABLE instances ADD COLUMN id TEXT NOT NULL DEFAULT '';
UPDATE instances SET id = 'test-' || (position + 1);

-- A chat model's answers to a study's questions. They never count as people's.
CREATE TABLE model_answers (
    experiment TEXT NOT NULL,
    model      TEXT NOT NULL, -- as it was asked for
    question   TEXT NOT NULL,
    marks      TEXT NOT NULL, -- JSON, as in answers; null if the reply held no answer
    served     TEXT NOT NULL, -- the model as its server named it
    reply      TEXT NOT NULL,
    PRIMARY KEY (experiment, model, question)
) STRICT;
