"""Version 1 of the protocol of `use: exec`, which docs/plugins.md describes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias, TypedDict

from ctrltext.instance import Fact, Instance

VERSION = 1

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | dict[str, Json] | None"


class UsageError(Exception):
    """A fault in the spec or in how the code is laid out, which needs no traceback."""


class _Line(TypedDict, total=False):
    id: str
    record_text: list[dict[str, str]]
    reference_text: str
    reference_record_text: list[dict[str, str]]
    level: str
    answers: list[str]
    output: str


@dataclass(frozen=True)
class Request:
    """A header, with the lines that follow it."""

    step: str
    seed: int
    dir: Path
    threads: int
    settings: dict[str, Json]
    instances: list[Instance]
    outputs: list[str]
    dev: list[Instance]


class Channel:
    """The two streams that lead to the harness."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer

    def send(self, **message: Json) -> None:
        self._writer.write(json.dumps(message, allow_nan=False).encode() + b"\n")
        self._writer.flush()

    def request(self) -> Request | None:
        """Returns None once the harness has no more to ask."""
        if not (first := self._reader.readline()):
            return None
        header = json.loads(first)
        if header["protocol"] != VERSION:
            raise UsageError(
                f"this package speaks protocol {VERSION}, not {header['protocol']}; install ctrltext's own"
            )
        if not isinstance(header["settings"], dict):
            raise UsageError('"settings" must be a map, such as {k: 5}')
        lines = self._lines(header["count"])
        return Request(
            header["step"],
            header["seed"],
            Path(header["dir"]),
            header["threads"],
            header["settings"],
            instances=[_instance(line) for line in lines],
            outputs=[line["output"] for line in lines if "output" in line],
            dev=[_instance(line) for line in self._lines(header.get("dev", 0))],
        )

    def score(self) -> float:
        """Waits for a checkpoint's dev score."""
        return float(json.loads(self._line())["score"])

    def _lines(self, count: int) -> list[_Line]:
        return [json.loads(self._line()) for _ in range(count)]

    def _line(self) -> bytes:
        if not (line := self._reader.readline()):
            raise UsageError("the input has ended too soon; a saved one holds no dev scores")
        return line


def _instance(line: _Line) -> Instance:
    return Instance(
        id=line.get("id", ""),
        record=_record(line.get("record_text", [])),
        reference=line["reference_text"],
        reference_record=_record(line.get("reference_record_text", [])),
        level=line.get("level", ""),
        answers=tuple(line.get("answers", [])),
    )


def _record(facts: list[dict[str, str]]) -> tuple[Fact, ...]:
    return tuple(Fact(fact["type"], fact["value"], fact["entity"]) for fact in facts)
