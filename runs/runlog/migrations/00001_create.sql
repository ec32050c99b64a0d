-- +goose Up

-- Results are keyed by what they depend on, so experiments share them.

CREATE TABLE instances (
    data             TEXT NOT NULL,    -- the dataset's hash
    position         INTEGER NOT NULL, -- in the test split, from 0
    record           TEXT NOT NULL,    -- x, as JSON
    sentence         TEXT NOT NULL,    -- y
    reference_record TEXT NOT NULL,    -- x′, as JSON
    reference        TEXT NOT NULL,    -- y′
    PRIMARY KEY (data, position)
) STRICT;

CREATE TABLE runs (
    id               TEXT PRIMARY KEY,
    method           TEXT NOT NULL,
    version          INTEGER NOT NULL,
    settings         TEXT NOT NULL, -- JSON, defaults included
    data             TEXT NOT NULL,
    seed             INTEGER,       -- NULL for a deterministic method
    precision        TEXT NOT NULL,
    stage            TEXT NOT NULL, -- stages.id, or ''
    state            TEXT NOT NULL DEFAULT 'planned'
                     CHECK (state IN ('planned', 'running', 'interrupted', 'failed', 'done')),
    error            TEXT NOT NULL DEFAULT '',
    build            TEXT,
    machine          TEXT,          -- JSON
    started          TEXT,
    fit_seconds      REAL,
    generate_seconds REAL
) STRICT;

CREATE TABLE stages (
    id       TEXT PRIMARY KEY,
    settings TEXT NOT NULL,
    build    TEXT NOT NULL,
    machine  TEXT NOT NULL,
    seconds  REAL NOT NULL
) STRICT;

CREATE TABLE curves (
    work   TEXT NOT NULL, -- runs.id or stages.id
    source TEXT NOT NULL CHECK (source IN ('dev', 'system')),
    name   TEXT NOT NULL,
    step   INTEGER NOT NULL,
    value  REAL           -- NULL for NaN
) STRICT;
CREATE INDEX curves_by_work ON curves (work, source, name);

CREATE TABLE outputs (
    run      TEXT NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    sentence TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE judges (
    signature TEXT PRIMARY KEY,
    metric    TEXT NOT NULL,
    audit     TEXT NOT NULL, -- JSON
    seconds   REAL NOT NULL  -- the longest that preparing has taken
) STRICT;

CREATE TABLE scorings (
    run       TEXT NOT NULL REFERENCES runs,
    metric    TEXT NOT NULL,
    version   INTEGER NOT NULL,
    error     TEXT NOT NULL DEFAULT '',
    signature TEXT REFERENCES judges,
    stats     BLOB, -- gzipped JSON, one line a sentence
    findings  BLOB, -- likewise
    PRIMARY KEY (run, metric, version)
) STRICT;

CREATE TABLE scores (
    run       TEXT NOT NULL,
    metric    TEXT NOT NULL,
    version   INTEGER NOT NULL,
    name      TEXT NOT NULL,
    value     REAL NOT NULL,
    slices    TEXT NOT NULL, -- JSON: the score by record length and by unshared types
    resampled BLOB NOT NULL, -- little-endian float32s: the score on each bootstrap test set
    sentences BLOB NOT NULL, -- likewise, on each sentence alone
    PRIMARY KEY (run, metric, version, name),
    FOREIGN KEY (run, metric, version) REFERENCES scorings ON DELETE CASCADE
) STRICT;

-- An experiment is the latest plan under a name. It only points at results.

CREATE TABLE experiments (
    name      TEXT PRIMARY KEY,
    title     TEXT NOT NULL,
    precision TEXT NOT NULL,
    planned   TEXT NOT NULL,
    claims    TEXT NOT NULL, -- JSON
    caveats   TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE experiment_datasets (
    experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    dataset    TEXT NOT NULL,
    title      TEXT NOT NULL,
    generated  INTEGER NOT NULL,
    data       TEXT NOT NULL,
    columns    TEXT NOT NULL, -- JSON
    published  TEXT NOT NULL, -- JSON
    PRIMARY KEY (experiment, dataset)
) STRICT;

CREATE TABLE experiment_runs (
    experiment             TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
    dataset                TEXT NOT NULL,
    position               INTEGER NOT NULL,
    system                 TEXT NOT NULL,
    family                 TEXT NOT NULL, -- the name without the swept settings
    block                  TEXT NOT NULL,
    swept                  TEXT NOT NULL, -- JSON
    needs_reference_record INTEGER NOT NULL,
    run                    TEXT NOT NULL REFERENCES runs,
    PRIMARY KEY (experiment, dataset, position)
) STRICT;

CREATE VIEW detailed_results AS
SELECT e.experiment, e.dataset, e.system, r.seed, s.name AS score, s.value, g.signature, e.run, s.resampled, s.slices
FROM experiment_runs e
JOIN experiment_datasets d USING (experiment, dataset)
JOIN json_each(d.columns) c
JOIN runs r ON r.id = e.run
JOIN scores s ON s.run = e.run AND s.metric = c.value ->> 'metric'
    AND s.version = c.value ->> 'version' AND s.name = c.value ->> 'name'
JOIN scorings g ON g.run = s.run AND g.metric = s.metric AND g.version = s.version;

CREATE VIEW results AS
SELECT experiment, dataset, system, seed, score, value, signature, run FROM detailed_results;
