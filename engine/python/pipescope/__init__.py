"""Runs, checks and times Ascend NPU kernels with no NPU. docs/python.md is the manual."""

from ._calls import analyze, diff, run, sweep, tune
from ._engine import Error, Progress, Session, version
from ._results import Comparison, Outputs, Report, RunError

__version__ = version()
__all__ = [
    "Comparison",
    "Error",
    "Outputs",
    "Progress",
    "Report",
    "RunError",
    "Session",
    "analyze",
    "diff",
    "run",
    "sweep",
    "tune",
]
