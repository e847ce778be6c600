"""An evaluation in the terminal: the estimate and the progress on standard error, the results on standard output."""

import time
from datetime import timedelta
from itertools import groupby
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Table
from rich.text import Text

from hireling.cli import printable
from hireling.evaluation import shelf, wording
from hireling.evaluation.measures import Measures
from hireling.evaluation.report import Report
from hireling.evaluation.runner import Estimate, Runner, Slot
from hireling.evaluation.summary import Summary

QUIET_SECONDS = 10  # between lines of progress in a log
MOST_LINES = 12  # of comparisons, and of causes
WIDTH_IN_A_LOG = 160


class Scoreboard:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
        self._bar = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        self._played = self._done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def say(self, text: str) -> None:
        self._console.print(Text(printable(text)))

    def start(self, runner: Runner, estimate: Estimate) -> None:
        self._left, self._trials = estimate.trials - estimate.finished, estimate.trials
        size = f"cells × seeds: {estimate.cells:,} × {len(runner.seeds):,}"
        self.say(f"{runner.suite.title}: {estimate.trials:,} trials ({size}), {self._left:,} still to be played.")
        if estimate.most_calls:
            limits = runner.budget.limits
            likely = f" They should cost about {wording.dollars(estimate.likely_cost)}." if estimate.likely_cost else ""
            calls = f"{estimate.most_calls:,} model calls, {limits.rate:g} a minute"
            self.say(f"At most {calls}, and ${limits.cost:g} where the price is known.{likely}")
        if not runner.parallel:
            self.say("The trials share one world, so they are played one at a time.")
        if self._left:
            self._began = self._spoke = time.monotonic()
            self._task = self._bar.add_task("", total=estimate.trials, completed=estimate.finished)
            self._bar.start()
            runner.listeners.append(self._advance)

    def show(self, report: Report) -> None:
        out = Console(markup=False, highlight=False, emoji=False)
        if not out.is_terminal:
            out.width = WIDTH_IN_A_LOG
        for task, cells in groupby(sorted(report.cells, key=lambda cell: cell.task), lambda cell: cell.task):
            out.print(Text(f"\n{printable(task)}", style="bold"))
            out.print(_table(list(cells), wide=out.width >= 130))
        blamed = [
            f"{cause.count} × {cause.status} ({cell.label}): {' '.join(cause.reason.split())[:200]}"
            + (f"  [hireling show {run}]" if (run := cause.examples[0].run_id) else "")
            for cause, cell in report.causes()[:MOST_LINES]
        ]
        for paragraph in filter(
            None, (_verdicts(report), blamed, report.notes, [f"The report: {report.folder / shelf.PAGE}"])
        ):
            out.print(Text(printable("\n" + "\n".join(paragraph))), soft_wrap=True)

    def _advance(self, slot: Slot, measures: Measures) -> None:
        self._played, self._done, now = self._played + 1, self._done + (measures.status == "done"), time.monotonic()
        left = timedelta(seconds=round((now - self._began) / self._played * (self._left - self._played)))
        status = f"{self._done:,} of {self._played:,} done, about {left} left"
        self._bar.update(self._task, advance=1, description=status)
        if self._bar.disable and now - self._spoke >= QUIET_SECONDS:
            self._spoke = now
            self.say(f"{self._trials - self._left + self._played:,}/{self._trials:,} trials: {status}")


def _verdicts(report: Report) -> list[str]:
    told = sorted((item for item in report.comparisons if item.verdict != "too few"), key=lambda item: item.p)
    lines = []
    for item in told[:MOST_LINES]:
        first, second = report.cells[item.first], report.cells[item.second]
        task = f"{first.task}: " if first.task == second.task else ""
        lines.append(
            f"{task}{report.name(item.first)} against {report.name(item.second)}: {wording.verdict(report, item)} "
            f"({item.wins} to {item.losses} on {item.pairs} seeds, p {wording.chance(item.p)})"
        )
    pairs = [item.verdict for item in report.comparisons if item.measure == "success"]
    if open_pairs := pairs.count("too few"):
        lines.append(f"Too few trials to tell which succeeds more often, in {open_pairs} of {len(pairs)} pairs.")
    return lines


def _table(cells: list[Summary], wide: bool) -> Table:
    """Means a trial. A column in which no cell has anything to say is left out."""

    def mean(measure: str, spread: bool = False) -> list[str]:
        return [
            f"{wording.mean_of(cell, measure)} {wording.margin(cell.means[measure]) * spread}".strip() for cell in cells
        ]

    columns = {
        "done": [f"{cell.done}/{cell.trials}" for cell in cells],
        "95% within": [wording.span(cell) for cell in cells],
        "not done": [wording.others(cell) for cell in cells],
        "score": mean("score", wide),
        "turns": mean("turns", wide),
        "game s": mean("game_seconds", wide),
        "calls": mean("model_calls"),
        "tokens": mean("tokens") if wide else [],
        "cost": mean("cost_usd"),
        "p50 s": [wording.number(cell.latency_p50) for cell in cells if wide],
        "p95 s": [wording.number(cell.latency_p95) for cell in cells if wide],
        "acted": [wording.deciders(cell.decided_by) for cell in cells],
    }
    columns = {title: texts for title, texts in columns.items() if set(texts) - {"", "0", "$0", wording.NOTHING}}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("", overflow="fold")
    for title in columns:
        table.add_column(title, justify="left" if title in ("not done", "acted") else "right", overflow="fold")
    for cell, *texts in zip(cells, *columns.values(), strict=True):
        table.add_row(Text(printable(cell.label)), *texts)
    return table
