"""Suites of trials, their statistics and their reports."""

# Whoever only lists reports should not wait for the runtime to be imported.
lazy from hireling.evaluation.report import Report
lazy from hireling.evaluation.session import evaluate, evaluate_async

__all__ = ["Report", "evaluate", "evaluate_async"]
