"""All that a suite's trials came to, and the files that say it."""

import csv
import io
import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hireling.evaluation import shelf
from hireling.evaluation.cells import labels
from hireling.evaluation.comparison import Comparison, compare
from hireling.evaluation.measures import Measures
from hireling.evaluation.runner import ERRORS_IN_A_ROW, Runner
from hireling.evaluation.summary import Cause, Summary, Tally

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_TRIAL_COLUMNS = [
    name for name in Measures.model_fields if name not in ("latencies", "progress", "last_lines", "skills")
]


@dataclass(frozen=True)
class Lesson:
    """One trial of a learning curve."""

    cell: int
    seed: int
    done: bool
    model_calls: int
    skills: int


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    about: str
    hireling_version: str
    created: float
    seeds: list[int]
    complete: bool
    """Whether every trial was played and none was an error."""
    min_success: float | None
    passed: bool
    """Whether it is complete, and every cell reached `min_success`."""
    notes: list[str]
    cells: list[Summary]
    comparisons: list[Comparison]
    learning: list[Lesson]
    folder: Path

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"folder": str(self.folder), "page": str(self.folder / shelf.PAGE)}

    def causes(self) -> list[tuple[Cause, Summary]]:
        """Of all cells, the commonest first."""
        return sorted(((cause, cell) for cell in self.cells for cause in cell.causes), key=lambda pair: -pair[0].count)

    def name(self, cell: int) -> str:
        """A cell beside its rivals."""
        summary = self.cells[cell]
        return summary.label if len({cell.task for cell in self.cells}) < len(self.cells) else summary.task


def sum_up(runner: Runner, folder: Path) -> Report:
    suite = runner.suite
    tallies = [Tally(cell, _trials(runner, place)) for place, cell in enumerate(runner.cells)]
    cells = [tally.summary(label, suite.learning) for tally, label in zip(tallies, labels(runner.cells), strict=True)]
    complete = not any(cell.errors or cell.pending for cell in cells)
    short = [cell for cell in cells if suite.min_success and (cell.success or 0) < suite.min_success]
    return Report(
        title=suite.title,
        about=suite.about,
        hireling_version=version("hireling"),
        created=time.time(),
        seeds=runner.seeds,
        complete=complete,
        min_success=suite.min_success,
        passed=complete and not short,
        notes=list(_notes(runner, cells, short)),
        cells=cells,
        comparisons=compare(tallies),
        learning=[
            Lesson(place, seed, trial.status == "done", trial.model_calls, len({row["name"] for row in trial.skills}))
            for place in range(len(cells) if suite.learning else 0)
            for seed, trial in _trials(runner, place)
            if trial and trial.counts
        ],
        folder=folder,
    )


def save(report: Report, runner: Runner, page: str) -> None:
    folder, cells = report.folder, report.cells
    trials = (
        {"task": cell.task, "label": cell.label, "seed": seed} | _flat(trial.model_dump(include={*_TRIAL_COLUMNS}))
        for place, cell in enumerate(cells)
        for seed, trial in _trials(runner, place)
        if trial
    )
    shelf.write_whole(folder / "trials.csv", _csv(trials))
    shelf.write_whole(folder / "cells.csv", _csv(map(_cell_row, cells)))
    shelf.write_whole(folder / "report.json", json.dumps(report.as_json(), ensure_ascii=False))
    shelf.write_whole(folder / shelf.PAGE, page)
    counts = len(cells), sum(cell.trials for cell in cells), sum(cell.done for cell in cells)
    shelf.shelve(shelf.Entry(shelf.id_of(folder), report.title, report.created, str(folder), *counts, report.complete))


def _trials(runner: Runner, place: int) -> Iterator[tuple[int, Measures | None]]:
    return ((slot.seed, runner.results.latest(slot.key)[1]) for slot in runner.slots(runner.cells[place]))


def _notes(runner: Runner, cells: list[Summary], short: list[Summary]) -> Iterator[str]:
    for game in dict.fromkeys(cell.shown["game"] for cell in runner.cells if not cell.world.fresh):
        yield (
            f"The trials in {game} are not independent: it offers no reset, so each began where the one before it left "
            "off, and seeds chose no world. They ran one at a time, interleaved. Intervals are too narrow."
        )
    if runner.suite.learning:
        yield "This is a learning curve, so trials are not independent: each began with the skills of the one before."
    if errors := sum(cell.errors for cell in cells):
        first = next(cause.reason for cell in cells for cause in cell.causes if cause.status == "error")
        yield f"Errors, counted apart: {errors}. The same command plays those trials again. The first: {first}"
    if pending := sum(cell.pending for cell in cells):
        given_up = any(cell.pending and cell.errors >= ERRORS_IN_A_ROW for cell in cells)
        why = runner.halted or (f"a cell is left after {ERRORS_IN_A_ROW} errors in a row" if given_up else "")
        yield f"Trials still to be played: {pending}{why and f', as {why}'}. The same command goes on."
    for cell in short:
        wanted = f"the threshold of {100 * (runner.suite.min_success or 0):g}%"
        yield f"{cell.task} ({cell.label}) is below {wanted}, with {cell.done} of {cell.trials} done."


def _cell_row(cell: Summary) -> dict[str, Any]:
    left_out = ("causes", "progress", "interval", "means", "totals", "settings", "read_by", "planned_by")
    row = {key: value for key, value in vars(cell).items() if key not in left_out}
    row |= {"success_low": cell.interval[0], "success_high": cell.interval[1]}
    row |= {f"mean_{name}": mean and mean.mean for name, mean in cell.means.items()}
    return _flat(row | {f"total_{name}": total for name, total in cell.totals.items()})


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    deciders = row.pop("decided_by")
    return row | {f"decided_by_{who}": deciders.get(who, 0) for who in ("rule", "model", "person")}


def _csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel takes the file for a local encoding
    writer = csv.writer(text)
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(row)
        writer.writerow(map(_inert, row.values()))
    return text.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula stays text."""
    value = "; ".join(value) if isinstance(value, list) else value
    if isinstance(value, str) and (value[:1] in ("\t", "\r") or value.lstrip().startswith(_FORMULA_STARTS)):
        return f"'{value}"
    return value
