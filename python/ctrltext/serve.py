"""Serves a function or class to ctrltext: python3 -m ctrltext.serve FILE NAME"""

import importlib.util
import os
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from ctrltext.plugin import Plugin
from ctrltext.protocol import Channel, Request, UsageError
from ctrltext.run import Run

T = TypeVar("T")


def take_streams() -> Channel:
    """Keeps the protocol's streams from all other code. C libraries and children use the descriptors, so those move."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return channel


def find(path: Path, name: str) -> Callable[..., object]:
    """Imports a file as a module of its own name, so that its objects can be pickled."""
    if path.stem in sys.modules:
        raise UsageError(f"{path} has the name of a module that Python has loaded; rename it")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None or not path.is_file():
        raise UsageError(f"there is no Python file {path}")
    sys.path.insert(0, str(path.parent.resolve()))
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    target: object = getattr(module, name, None)
    if not callable(target):
        raise UsageError(f"{path} has no function or class {name}")
    return target


def seed(value: int) -> None:
    """Seeds the libraries that the user's file has imported."""
    random.seed(value)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(value % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(value)


def answering(request: Request, answers: Iterator[T]) -> Iterator[tuple[str, T]]:
    """Pairs answers with their instances' ids, as they come."""
    count = 0
    for count, answer in enumerate(answers, 1):
        if count <= len(request.instances):
            yield request.instances[count - 1].id, answer
        else:
            raise UsageError(f"got more than {count - 1} answers for as many instances")
    if count < len(request.instances):
        raise UsageError(f"got {count} answers for {len(request.instances)} instances")


def serve(path: Path, name: str, channel: Channel) -> None:
    if (request := channel.request()) is None:
        return
    os.environ.setdefault("OMP_NUM_THREADS", str(request.threads))  # Libraries read it when they are imported.
    seed(request.seed)  # The file may draw as it is imported.
    plugin = Plugin(find(path, name), request.settings, Run(request, channel))
    seed(request.seed)
    if request.step == "fit":
        plugin.fit(request.instances)
    elif request.step == "generate":
        for key, output in answering(request, plugin.generate(request.instances)):
            channel.send(id=key, sentence=output)
    elif request.step == "score":
        score_all = plugin.scorer()
        while request is not None:
            seed(request.seed)  # A run's scores must not depend on the runs before it.
            # All are checked before the last is sent, after which the harness stops listening.
            for key, score in list(answering(request, score_all(request.instances, request.outputs))):
                channel.send(id=key, score=score)
            request = channel.request()
    else:
        raise UsageError(f"this package does not know the step {request.step}")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: python3 -m ctrltext.serve FILE NAME, where NAME is a function or class of FILE")
    if "PYTHONHASHSEED" not in os.environ:
        # Sets of strings would have another order in each process, and Python reads this only as it starts.
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})
    path, name = Path(sys.argv[1]), sys.argv[2]
    sys.argv = [str(path)]  # Some libraries parse it.
    try:
        serve(path, name, take_streams())
    except UsageError as error:
        sys.exit(f"{path}: {name}: {error}")


if __name__ == "__main__":
    main()
