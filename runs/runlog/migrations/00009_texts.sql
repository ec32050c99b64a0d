-- +goose Up

-- A test instance as it was written, where its dataset has kept that.
CREATE TABLE texts (
    data      TEXT NOT NULL,
    position  INTEGER NOT NULL,
    reference TEXT NOT NULL,
    answers   TEXT NOT NULL, -- JSON
    PRIMARY KEY (data, position)
) STRICT;
