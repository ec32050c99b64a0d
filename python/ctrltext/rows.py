"""An experiment's results as lists of flat rows, which `pandas.DataFrame` takes as they are."""

import json
import os
import subprocess
from typing import TypeAlias

from ctrltext.protocol import Json

Row: TypeAlias = dict[str, Json]
StrPath: TypeAlias = str | os.PathLike[str]


def results(name: str, out: StrPath = "out", program: StrPath = "ctrltext") -> list[Row]:
    """Returns a row for each dataset, system and seed, with a column for each score."""
    return [_flat(row) for row in json.loads(_ask(program, out, "report", name, "--part", "runs", "--format", "json"))]


def outputs(name: str, out: StrPath = "out", program: StrPath = "ctrltext") -> list[Row]:
    """Returns a row for each output, with its input, and a column for each score of that sentence alone."""
    return [_flat(json.loads(line)) for line in _ask(program, out, "outputs", name).splitlines()]


def _flat(row: Row) -> Row:
    scores = row.pop("scores")
    assert isinstance(scores, dict)
    return row | {f"{key}_score" if key in row else key: value for key, value in scores.items()}


def _ask(program: StrPath, out: StrPath, *arguments: str) -> bytes:
    # Only the program can upgrade a log, tell which runs are stale, and write tokens as text.
    try:
        done = subprocess.run([program, *arguments, "--out", out], capture_output=True, check=False)
    except FileNotFoundError as error:
        raise FileNotFoundError(f'there is no {program}; give its path, as in program="bin/ctrltext"') from error
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode(errors="replace").strip())
    return done.stdout
