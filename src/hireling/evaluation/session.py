"""One evaluation, from its suite to its report."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from hireling.errors import UsageError
from hireling.evaluation import shelf
from hireling.evaluation.cells import ROLES, prepare
from hireling.evaluation.page import render
from hireling.evaluation.processes import process_lanes
from hireling.evaluation.report import Report, save, sum_up
from hireling.evaluation.results import open_results
from hireling.evaluation.runner import Estimate, Runner
from hireling.evaluation.suite import Suite
from hireling.evaluation.trial import Lane, play_trial
lazy from hireling.evaluation.cluster import cluster_lanes

MOST_JOBS = 256


def evaluate(suite: str | PathLike[str], **keywords: Any) -> Report:
    """Play what is left of a suite, and write its report. The keywords are those of `evaluate_async`."""
    return asyncio.run(evaluate_async(suite, **keywords))


async def evaluate_async(
    suite: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    fresh: bool = False,
    only_estimate: bool = False,
    on_start: Callable[[Runner, Estimate], None] = lambda *_: None,
    **changes: Any,
) -> Report:
    """`changes` are keys of a suite, and replace those of the file. The report is written even after a cancel."""
    if not 1 <= jobs <= MOST_JOBS:
        raise UsageError(f"--jobs takes a number from 1 to {MOST_JOBS}.")
    if scheduler and jobs > 1:
        raise UsageError(
            "Give --jobs or --scheduler, not both: a cluster's workers decide how many trials run at once."
        )
    loaded = Suite.load(Path(suite), **changes)
    cells = await prepare(loaded)
    folder = Path(out).expanduser().resolve() if out else shelf.default_folder(loaded.path)
    with open_results(folder) as results:
        runner = Runner(loaded, cells, results)
        estimate = runner.take_stock(fresh and not only_estimate)
        on_start(runner, estimate)
        if only_estimate:
            return sum_up(runner, folder)
        try:
            if estimate.finished < estimate.trials:
                async with _lanes(runner, jobs, scheduler) as lanes:
                    await runner.play(lanes)
        finally:
            report = sum_up(runner, folder)
            save(report, runner, render(report))
    return report


def _lanes(runner: Runner, jobs: int, scheduler: str | None) -> AbstractAsyncContextManager[list[Lane]]:
    if jobs == 1 and not scheduler:
        return nullcontext([play_trial])
    for cell in runner.cells:
        for key in ("agent", *ROLES):
            if not isinstance(getattr(cell.options, key), str | None):
                raise UsageError(
                    f"The {key} is an object, which other processes cannot share. Name it, or use one job."
                )
    if scheduler:
        return cluster_lanes(scheduler)
    return process_lanes(jobs)
