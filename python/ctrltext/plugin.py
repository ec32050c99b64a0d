"""Calls a user's function or class as a system or a metric."""

import inspect
import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import IO, SupportsFloat, TypeVar

from ctrltext.instance import Instance
from ctrltext.protocol import Json, UsageError
from ctrltext.run import Run, sentence

T = TypeVar("T")

# It is there once fit has ended, and is empty if the system loads itself.
FITTED = "system.pickle"


class Plugin:
    """A function gets the settings at each call, and a class when it is made."""

    def __init__(self, target: Callable[..., object], settings: dict[str, Json], run: Run) -> None:
        self._target, self._settings, self._run = target, settings, run

    def fit(self, train: list[Instance]) -> None:
        if not hasattr(self._target, "fit"):
            raise UsageError('the spec says "fit: true", but the system is no class with a method fit')
        system = self._make()
        self._method(system, "fit")(train)
        with (self._run.dir / FITTED).open("wb") as file:
            if not hasattr(system, "load"):
                _Pickler(file).dump(system)

    def generate(self, inputs: list[Instance]) -> Iterator[str]:
        return map(sentence, self._batched(self._fitted(), "generate")(inputs))

    def scorer(self) -> Callable[[list[Instance], list[str]], Iterator[float]]:
        score_all = self._batched(self._make(), "score")
        return lambda instances, outputs: map(_number, score_all(instances, outputs))

    def _make(self) -> object:
        return self._bound(self._target, self._settings)() if inspect.isclass(self._target) else self._target

    def _fitted(self) -> object:
        if not hasattr(self._target, "fit"):
            return self._make()
        path = self._run.dir / FITTED
        if not path.exists():
            raise UsageError('the system has a method fit, so its spec needs "fit: true"')
        if hasattr(self._target, "load"):
            system = self._make()
            self._method(system, "load")()
            return system
        with path.open("rb") as file:
            return _Unpickler(file, self._run).load()

    def _batched(self, plugin: object, verb: str) -> Callable[..., Iterable[object]]:
        if not inspect.isclass(self._target):
            one = self._bound(self._target, self._settings)
        elif hasattr(plugin, verb + "_all"):
            all_at_once: Callable[..., Iterable[object]] = self._bound(getattr(plugin, verb + "_all"), {})
            return all_at_once
        elif hasattr(plugin, verb):
            one = self._method(plugin, verb)
        else:
            raise UsageError(f"the class needs a method {verb} or {verb}_all")
        return lambda *columns: map(one, *columns)

    def _method(self, plugin: object, name: str) -> Callable[..., object]:
        return self._bound(getattr(plugin, name), {})

    def _bound(self, function: Callable[..., T], settings: dict[str, Json]) -> Callable[..., T]:
        lent = {"run": self._run} if "run" in inspect.signature(function).parameters else {}
        return lambda *arguments: function(*arguments, **settings, **lent)


class _Pickler(pickle.Pickler):
    """Leaves out the Run that a system may have kept, which belongs to one process."""

    def persistent_id(self, obj: object) -> str | None:
        return "run" if isinstance(obj, Run) else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], run: Run) -> None:
        super().__init__(file)
        self._run = run

    def persistent_load(self, pid: object) -> Run:
        return self._run


def _number(score: object) -> float:
    if not isinstance(score, SupportsFloat) or not math.isfinite(score):
        raise UsageError(f"a score must be a finite number, not {score!r:.80}")
    return float(score)
