"""What the harness lends to a system or a metric."""

import math
from collections.abc import Iterable

from ctrltext.protocol import Channel, Request, UsageError


class Run:
    """Given to any function, constructor or method that has a parameter named `run`."""

    def __init__(self, request: Request, channel: Channel) -> None:
        self.seed = request.seed
        """`random`, NumPy and PyTorch are seeded with it already."""
        self.dir = request.dir
        """A folder for this run alone. What `fit` saves there, `load` can read."""
        self.threads = request.threads
        self.dev = request.dev
        """The inputs of the dev sample, while a system with `dev: true` fits."""
        self.best_score = -math.inf
        """The highest dev score so far."""
        self._step, self._channel = request.step, channel

    def progress(self, done: float) -> None:
        """Reports the share of a system's step that is done, from 0 to 1."""
        if self._step != "score":
            self._channel.send(progress=float(done))

    def is_best(self, update: int, outputs: Iterable[str]) -> bool:
        """Has a checkpoint's outputs for `dev` scored, and says whether it beats all earlier ones."""
        if not self.dev:
            raise UsageError('checkpoints are chosen in fit, and the system needs "dev: true" in its spec')
        self._channel.send(update=int(update), dev=[sentence(output) for output in outputs])
        score, best = self._channel.score(), self.best_score
        self.best_score = max(score, best)
        return score > best


def sentence(output: object) -> str:
    """Refuses what is no text, since None or a list must not be scored as its repr."""
    if not isinstance(output, str):
        raise UsageError(f"an output must be a str, not {output!r:.80}")
    return output
