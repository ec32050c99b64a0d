import json
import subprocess
import sys
from pathlib import Path

import pytest

VECTORS = Path(__file__).parents[2] / "baselines/internal/exec/testdata/protocol"

NOISE = """
import os, subprocess, sys
def noise():
    print("python", flush=True)
    sys.__stdout__.write("original")
    sys.__stdout__.flush()
    os.write(1, b"descriptor \\xff")
    subprocess.run("echo child; cat", shell=True)
noise()
"""

SYSTEM = """
class It:
    def __init__(self, k, run):
        self.k, self.run = k, run

    def fit(self, train, run):
        noise()
        assert (run.seed, run.threads, run.dev[0].id, run.dev[0].answers) == (7, 3, "dev-1", ())
        run.progress(0.5)
        assert run.is_best(1, train[0].answers)
        assert not run.is_best(2, [train[0].reference_record[0].value])
        self.learnt = self.k

    def generate_all(self, inputs):
        self.run.progress(0)
        for x in inputs:
            noise()
            yield f"{self.learnt} {x.level or x.record[0].value}\\n{x.reference}"
"""


def vector(name):
    return (VECTORS / f"{name}.jsonl").read_bytes()


def messages(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def serve(tmp_path):
    def serve(code, step, change=(b"", b"")):
        (tmp_path / "mine.py").write_text(NOISE + code)
        request = vector(f"{step}.in").replace(b"DIR", bytes(tmp_path)).replace(*change)
        command = [sys.executable, "-m", "ctrltext.serve", "mine.py", "It"]
        return subprocess.run(command, input=request, capture_output=True, cwd=tmp_path, timeout=60)

    return serve


@pytest.mark.parametrize("loading", ["", "    def load(self, run):\n        self.learnt = self.k\n"])
def test_a_noisy_system_keeps_to_the_vectors(serve, loading):
    for step in ["fit", "generate"]:
        done = serve(SYSTEM + loading, step)
        assert (done.returncode, messages(done.stdout)) == (0, messages(vector(f"{step}.out"))), done.stderr
        assert all(word in done.stderr for word in [b"python", b"original", b"descriptor", b"child"])


@pytest.mark.parametrize(
    "code",
    [
        "def It(x, output, k): return len(output)",
        "class It:\n def __init__(self, k): print('made')\n def score(self, x, output): return len(output)",
        "class It:\n def __init__(self, k): pass\n def score_all(self, xs, outputs): return map(len, outputs)",
    ],
)
def test_a_noisy_metric_keeps_to_the_vectors(serve, code):
    done = serve(code, "score")
    assert (done.returncode, messages(done.stdout)) == (0, messages(vector("score.out"))), done.stderr
    assert done.stderr.count(b"made") == code.count("made")


def test_the_seed_decides_what_is_random(serve):
    code = "import random\ntop = random.random()\ndef It(x, k): return str([top, random.random(), set('abcdefgh')])"
    first, again = serve(code, "generate").stdout, serve(code, "generate").stdout
    assert first == again != serve(code, "generate", (b'"seed":7', b'"seed":8')).stdout


@pytest.mark.parametrize(
    ("code", "step", "message"),
    [
        ("def It(x, k): pass", "generate", "must be a str, not None"),
        ("def It(x, output, k): return float('nan')", "score", "finite number, not nan"),
        ("def It(x, output, k): return '1'", "score", "finite number, not '1'"),
        ("class It:\n def __init__(self, k): pass\n def score_all(s, a, b): return [1]", "score", "1 answers for 2"),
        ("class It:\n def __init__(self, k): pass", "generate", "needs a method generate"),
        ("def It(x): return ''", "generate", "unexpected keyword argument 'k'"),
        ("def It(x, k): return ''", "fit", "no class with a method fit"),
        ("def Other(x): return ''", "generate", "no function or class It"),
        (SYSTEM, "generate", 'needs "fit: true"'),
    ],
)
def test_a_mistake_is_named(serve, code, step, message):
    done = serve(code, step)
    assert (done.returncode, done.stdout) == (1, b"")
    assert message.encode() in done.stderr


def test_another_protocol_is_refused(serve):
    assert b"not 2" in serve(SYSTEM, "fit", (b'"protocol":1', b'"protocol":2')).stderr
