-- +goose Up

-- A run is found again, on any machine and in any folder, by its recipe: the hash of its
-- identity without the seed, the precision, the kernel and the files. It is '' until
-- the run is planned again.
ALTER TABLE runs ADD COLUMN recipe TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN kernel TEXT NOT NULL DEFAULT ''; -- the instruction set or cuda, if the result depends on it
UPDATE runs SET kernel = 'cuda' WHERE device = 'cuda';
UPDATE runs SET kernel = coalesce(machine ->> '$.kernel.name', '') WHERE device != 'cuda' AND seed IS NOT NULL AND json_valid(machine);
ALTER TABLE runs ADD COLUMN inputs TEXT NOT NULL DEFAULT '';   -- inputs.id, or ''
ALTER TABLE runs ADD COLUMN changed TEXT NOT NULL DEFAULT '';  -- which of those files is no longer as it was
ALTER TABLE runs ADD COLUMN disputed TEXT NOT NULL DEFAULT ''; -- what verify has found different

CREATE TABLE inputs (
    id    TEXT PRIMARY KEY,
    files TEXT NOT NULL -- JSON: the name and hash of each file that a system reads
) STRICT;

ALTER TABLE experiments ADD COLUMN spec TEXT NOT NULL DEFAULT '';         -- its file or shipped name, if that is known
ALTER TABLE experiments ADD COLUMN spec_nearby TEXT NOT NULL DEFAULT '';  -- that file, relative to the output folder
ALTER TABLE experiments ADD COLUMN declared TEXT NOT NULL DEFAULT 'null'; -- JSON: the places that the spec itself last filled

-- The judge that was prepared last has the highest turn.
ALTER TABLE judges ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;

-- A run keeps its scores from each judge.
DROP VIEW results;
DROP VIEW detailed_results;
ALTER TABLE scores RENAME TO old_scores;
ALTER TABLE scorings RENAME TO old_scorings;

CREATE TABLE scorings (
    run       TEXT NOT NULL REFERENCES runs,
    metric    TEXT NOT NULL,
    version   INTEGER NOT NULL,
    error     TEXT NOT NULL DEFAULT '',
    signature TEXT NOT NULL DEFAULT '', -- judges.signature, or '' beside an error
    stats     BLOB, -- gzipped JSON, one line a sentence
    findings  BLOB, -- likewise
    PRIMARY KEY (run, metric, version, signature)
) STRICT;

CREATE TABLE scores (
    run       TEXT NOT NULL,
    metric    TEXT NOT NULL,
    version   INTEGER NOT NULL,
    signature TEXT NOT NULL REFERENCES judges,
    name      TEXT NOT NULL,
    value     REAL NOT NULL,
    slices    TEXT NOT NULL, -- JSON: the score on parts of the test split
    resampled BLOB NOT NULL, -- little-endian float32s: the score on each bootstrap test set
    sentences BLOB NOT NULL, -- likewise, on each sentence alone
    PRIMARY KEY (run, metric, version, signature, name),
    FOREIGN KEY (run, metric, version, signature) REFERENCES scorings ON DELETE CASCADE
) STRICT;

INSERT INTO scorings SELECT run, metric, version, error, coalesce(signature, ''), stats, findings FROM old_scorings;
INSERT INTO scores SELECT run, metric, version, signature, name, value, slices, resampled, sentences
FROM old_scores JOIN old_scorings USING (run, metric, version);
DROP TABLE old_scores;
DROP TABLE old_scorings;

-- A column has one judge: that of the most runs, and of equals the first that the log met.
CREATE VIEW column_judges AS
SELECT experiment, dataset, metric, version, signature FROM (
    SELECT e.experiment, e.dataset, g.metric, g.version, g.signature,
        row_number() OVER (PARTITION BY e.experiment, e.dataset, g.metric, g.version ORDER BY count(*) DESC, j.rowid) AS place
    FROM experiment_runs e JOIN scorings g USING (run) JOIN judges j USING (signature)
    GROUP BY 1, 2, 3, 4, 5)
WHERE place = 1;

CREATE VIEW detailed_results AS
SELECT e.experiment, e.dataset, e.system, r.seed, s.name AS score, s.value, s.signature, e.run, s.resampled, s.slices
FROM column_judges j
CROSS JOIN experiment_datasets d USING (experiment, dataset)
CROSS JOIN json_each(d.columns) c ON c.value ->> 'metric' = j.metric AND c.value ->> 'version' = j.version
CROSS JOIN experiment_runs e USING (experiment, dataset)
CROSS JOIN runs r ON r.id = e.run
CROSS JOIN scores s ON (s.run, s.metric, s.version, s.signature, s.name) = (e.run, j.metric, j.version, j.signature, c.value ->> 'name')
WHERE (r.level != '' OR c.value ->> 'needs_level' IS NULL) AND r.changed = '' AND r.disputed = '';

CREATE VIEW results AS
SELECT experiment, dataset, system, seed, score, value, signature, run FROM detailed_results;
