"""Suites of trials, their statistics and their reports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hireling.evaluation.report import Report
    from hireling.evaluation.session import evaluate, evaluate_async

__all__ = ["Report", "evaluate", "evaluate_async"]


def __getattr__(name: str) -> Any:
    """Whoever only lists reports should not wait for the runtime to be imported."""
    if name in __all__:
        return getattr(import_module("hireling.evaluation.session"), name)
    raise AttributeError(f"module 'hireling.evaluation' has no attribute {name!r}")
