"""Runs the manual's example with the program that `make build` has built."""

import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest

import ctrltext

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "bin/ctrltext"


def test_the_manuals_system_and_metric_give_rows(tmp_path):
    manual = (ROOT / "docs/python.md").read_text()
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", manual, re.DOTALL):
        assert len(code.splitlines()) <= 10
        (tmp_path / name).write_text(code)
    (tmp_path / "mine.yaml").write_text(re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)[0])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [PROGRAM, "run", "mine.yaml", "--set", "datasets=sample-restaurant", "--set", "test_sample=9"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path / ".cache")},
        check=True,
    )
    results = {row["system"]: row for row in ctrltext.results("mine", tmp_path / "out", PROGRAM)}
    outputs = [row for row in ctrltext.outputs("mine", tmp_path / "out", PROGRAM) if row["system"] == "rule"]
    assert list(results) == ["human", "rule", "knn alpha=0.1", "knn alpha=1"]
    assert results["rule"]["stated"] == pytest.approx(mean(row["stated"] for row in outputs))
    assert len(outputs) == 9 and outputs[-1]["id"] != "test-9"
    assert not any("_" in row["output"] + row["reference"] + row["record"] for row in outputs)
    with pytest.raises(RuntimeError, match="no experiment"):
        ctrltext.results("other", tmp_path / "out", PROGRAM)
