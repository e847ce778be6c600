"""Sums up the trials of one cell."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from hireling.evaluation.cells import Cell
from hireling.evaluation.measures import Measures
from hireling.evaluation.statistics import Interval, Mean, mean_of, percentile, wilson

TOTALS = [
    "turns",
    "actions",
    "repeated_guesses",
    "invalid",
    "refused",
    "rejected",
    "unknown",
    "model_calls",
    "input_tokens",
    "output_tokens",
]
MEANS = ("score", "turns", "game_seconds", "wall_seconds", "model_calls", "tokens", "cost_usd")
CURVE_POINTS = 60
EXAMPLES = 3


@dataclass(frozen=True)
class Example:
    run_id: str | None
    seed: int
    reason: str
    last_lines: list[str]


@dataclass
class Cause:
    """Trials that were not done, for reasons that differ only in their numbers."""

    status: str
    reason: str
    count: int = 0
    examples: list[Example] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Summary:
    task: str
    label: str
    game: str
    scenario: str | None
    order: str | None
    goals: list[str]
    agent: str
    model: str
    settings: dict[str, Any]
    game_version: str
    fingerprint: str
    independent: bool
    trials: int
    """Those that say something about the agent: neither errors nor pending."""
    done: int
    claimed: int
    failed: int
    limit: int
    unclear: int
    errors: int
    pending: int
    success: float | None
    interval: Interval
    means: dict[str, Mean | None]
    totals: dict[str, float | None]
    latency_p50: float | None
    latency_p95: float | None
    decided_by: dict[str, int]
    """Actions. The next two count trials."""
    read_by: dict[str, int]
    planned_by: dict[str, int]
    causes: list[Cause]
    progress: list[tuple[float, float]]
    """The mean share of the goals that was reached, by game second."""


class Tally:
    """Takes one trial at a time, and keeps only numbers."""

    def __init__(self, cell: Cell, trials: Iterable[tuple[int, Measures | None]]) -> None:
        self.cell = cell
        self.done: dict[int, bool] = {}
        self.values: dict[str, dict[int, float]] = {name: {} for name in MEANS}
        """Each measure by seed."""
        self._statuses: Counter[str] = Counter()
        self._totals: Counter[str] = Counter()
        self._deciders: dict[str, Counter[str]] = {key: Counter() for key in ("decided_by", "read_by", "planned_by")}
        self._latencies: list[float] = []
        self._gains: dict[float, float] = {}
        self._causes: dict[tuple[str, str], Cause] = {}
        for seed, measures in trials:
            self._statuses[measures.status if measures else "cut"] += 1
            if measures and measures.status not in ("done", "cut"):
                self._blame(seed, measures)
            if measures and measures.counts:
                self._add(seed, measures)

    def summary(self, label: str, learning: bool) -> Summary:
        cell, statuses, costs = self.cell, self._statuses, self.values["cost_usd"]
        trials, done = len(self.done), statuses["done"]
        return Summary(
            task=cell.task,
            label=label,
            **{key: cell.shown.get(key) for key in ("game", "scenario", "order", "agent", "model")},  # type: ignore[arg-type]
            goals=cell.options.goals,
            settings=cell.shown,
            game_version=cell.world.version,
            fingerprint=cell.fingerprint,
            independent=cell.world.fresh and not learning,
            trials=trials,
            done=done,
            claimed=statuses["claimed"],
            failed=statuses["failed"],
            limit=statuses["limit"],
            unclear=statuses["unclear"],
            errors=statuses["error"],
            pending=statuses["cut"],
            success=done / trials if trials else None,
            interval=wilson(done, trials),
            means={name: mean_of([*values.values()]) for name, values in self.values.items()},
            totals={name: self._totals[name] for name in TOTALS} | {"cost_usd": sum(costs.values()) if costs else None},
            latency_p50=percentile(self._latencies, 0.5),
            latency_p95=percentile(self._latencies, 0.95),
            decided_by={who: self._deciders["decided_by"][who] for who in ("rule", "model", "person")},
            read_by=dict(self._deciders["read_by"]),
            planned_by=dict(self._deciders["planned_by"]),
            causes=sorted(self._causes.values(), key=lambda cause: -cause.count),
            progress=self._curve(),
        )

    def _add(self, seed: int, measures: Measures) -> None:
        self.done[seed] = measures.status == "done"
        figures = dict(measures) | {"tokens": measures.input_tokens + measures.output_tokens}
        if not measures.model_calls:
            figures["cost_usd"] = 0.0
        for name in MEANS:
            if figures[name] is not None:
                self.values[name][seed] = figures[name]
        self._totals.update({name: figures[name] for name in TOTALS})
        self._deciders["decided_by"].update(measures.decided_by)
        self._deciders["read_by"].update(filter(None, [measures.read_by]))
        self._deciders["planned_by"].update(measures.planned_by)
        self._latencies += measures.latencies
        reached = 0.0
        for moment, share in measures.progress:
            self._gains[moment] = self._gains.get(moment, 0.0) + share - reached
            reached = share

    def _blame(self, seed: int, measures: Measures) -> None:
        kind = re.sub(r"\d+(\.\d+)?", "", measures.reason)[:120] if measures.status != "claimed" else ""
        cause = self._causes.setdefault((measures.status, kind), Cause(measures.status, measures.reason))
        cause.count += 1
        if len(cause.examples) < EXAMPLES:
            cause.examples.append(Example(measures.run_id, seed, measures.reason, measures.last_lines))

    def _curve(self) -> list[tuple[float, float]]:
        if not self._gains:
            return []
        moments, reached = sorted(self._gains), [0.0]
        for moment in moments:
            reached.append(reached[-1] + self._gains[moment] / len(self.done))
        end = max(moments[-1], *self.values["game_seconds"].values())
        times = sorted({end * step / CURVE_POINTS for step in range(CURVE_POINTS)} | {end})
        return [(round(time, 3), round(reached[bisect_right(moments, time)], 4)) for time in times]
