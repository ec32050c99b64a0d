-- +goose Up

-- Answers that do not count. They stay in answers, and leave ratings.
CREATE TABLE exclusions (
    experiment TEXT NOT NULL,
    rater      TEXT NOT NULL,
    question   TEXT NOT NULL, -- empty for all that the rater answers
    marks      TEXT NOT NULL, -- JSON: the answer that was rejected, or null
    PRIMARY KEY (experiment, rater, question, marks)
) STRICT;

DROP VIEW ratings;
CREATE VIEW ratings AS
SELECT * FROM (SELECT experiment, question, rater, marks, max(id) AS answer FROM answers GROUP BY experiment, question, rater) a
WHERE NOT EXISTS (
    SELECT 1 FROM exclusions x WHERE (x.experiment, x.rater, x.question) = (a.experiment, a.rater, '')
) AND NOT EXISTS (
    SELECT 1 FROM exclusions x WHERE (x.experiment, x.rater, x.question, x.marks) = (a.experiment, a.rater, a.question, a.marks)
);
