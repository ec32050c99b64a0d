"""Write ctrltext's systems and metrics in Python, and read its results. docs/python.md is the manual."""

from ctrltext.instance import Fact, Instance
from ctrltext.rows import outputs, results
from ctrltext.run import Run

__all__ = ["Fact", "Instance", "Run", "outputs", "results"]
