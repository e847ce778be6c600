"""Hands a suite's trials to the lanes, within one budget, and keeps their results."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hireling.evaluation.cells import Cell, digest
from hireling.evaluation.luggage import Skills
from hireling.evaluation.measures import SUITE_IS_SPENT, Measures
from hireling.evaluation.results import Results
from hireling.evaluation.suite import Suite
from hireling.evaluation.trial import Lane, Trial, play_trial, salvage
from hireling.runtime.budget import Budget, LimitReached

ERRORS_IN_A_ROW = 5  # after which a cell is left alone: a refused key should not be tried a thousand times


@dataclass(frozen=True)
class Slot:
    """One trial that the suite asks for."""

    cell: Cell
    seed: int
    key: str


@dataclass(frozen=True)
class Estimate:
    cells: int
    trials: int
    finished: int
    most_calls: int
    """That the trials still to be played can make."""
    likely_cost: float | None
    """Of those trials, going by the finished ones."""


class Runner:
    def __init__(self, suite: Suite, cells: list[Cell], results: Results) -> None:
        self.suite, self.cells, self.results = suite, cells, results
        self.seeds = list(dict.fromkeys(suite.seeds))
        self.budget = Budget(suite.limits)
        self.halted: str | None = None
        """Why no more trials are begun."""
        self.listeners: list[Callable[[Slot, Measures], None]] = []
        self._errors: Counter[str] = Counter()

    @property
    def parallel(self) -> bool:
        return all(cell.world.parallel for cell in self.cells)

    def slots(self, cell: Cell) -> Iterator[Slot]:
        key = cell.fingerprint
        for seed in self.seeds:
            # On a learning curve, a trial also depends on all that came before it.
            key = digest(key if self.suite.learning else cell.fingerprint, seed)
            yield Slot(cell, seed, key)

    def take_stock(self, fresh: bool) -> Estimate:
        """Find what earlier runs of the suite finished and spent, or with `fresh`, forget it."""
        finished, most_calls, likely_cost = 0, 0, 0.0
        for cell in self.cells:
            count, cost = 0, 0.0
            for slot in self.slots(cell):
                if fresh:
                    self.results.forget(slot.key)
                attempt, measures = self.results.latest(slot.key)
                if attempt and not measures and (measures := salvage(attempt, cell.options, self.suite.learning)):
                    self.results.finish(attempt, measures)
                if measures and measures.counts:
                    count, cost = count + 1, cost + (measures.cost_usd or 0.0)
                calls, spent = self.results.spent(slot.key)
                self.budget.usage.model_calls += calls
                self.budget.charge(0, 0, spent or None)
            left = len(self.seeds) - count
            finished, most_calls = finished + count, most_calls + left * cell.most_calls
            likely_cost += left * cost / max(count, 1)
        if self.suite.max_calls is not None:
            most_calls = min(most_calls, max(self.suite.max_calls - self.budget.usage.model_calls, 0))
        return Estimate(len(self.cells), len(self.cells) * len(self.seeds), finished, most_calls, likely_cost or None)

    async def play(self, lanes: Sequence[Lane] = (play_trial,)) -> None:
        chains = self._chains()

        async def drive(lane: Lane) -> None:
            for chain in chains:
                await self._play_chain(chain, lane)

        drivers = [asyncio.create_task(drive(lane)) for lane in (lanes if self.parallel else lanes[:1])]
        try:
            await asyncio.gather(*drivers)
        finally:
            for driver in drivers:
                driver.cancel()
            await asyncio.wait(drivers)

    def _chains(self) -> Iterator[Iterator[Slot]]:
        """The trials of a chain are played in order, by one lane."""
        columns = [self.slots(cell) for cell in self.cells]
        if self.suite.learning:
            yield from columns
            return
        # Seed by seed, and with the cells taking turns to go first, so that drift and a spent budget hit all alike.
        for number, row in enumerate(zip(*columns, strict=True)):
            first = number % len(row)
            yield from (iter([slot]) for slot in (*row[first:], *row[:first]))

    async def _play_chain(self, chain: Iterator[Slot], lane: Lane) -> None:
        skills: Skills | None = None
        for slot in chain:
            if self.halted or self._errors[slot.cell.fingerprint] >= ERRORS_IN_A_ROW:
                return
            _, measures = self.results.latest(slot.key)
            if not (measures and measures.counts):
                measures = await self._attempt(slot, slot.cell.skills if skills is None else skills, lane)
            if not measures.counts:
                return
            skills = measures.skills

    async def _attempt(self, slot: Slot, skills: Skills, lane: Lane) -> Measures:
        cell, attempt, told, refused = slot.cell, self.results.begin(slot.key), 0.0, False

        async def admit(cost: float) -> str | None:
            nonlocal told, refused
            told += cost
            self.budget.charge(0, 0, cost or None)
            self.results.charge(attempt, 0, cost)
            try:
                await self.budget.admit_call()
            except LimitReached as limit:
                self.halted, refused = f"{SUITE_IS_SPENT}: {limit}", True
                return self.halted
            self.results.charge(attempt, 1, 0.0)
            return None

        options = cell.options.model_copy(update={"seed": slot.seed})
        measures = await lane(Trial(attempt, options, cell.sources, skills, self.suite.learning), admit)
        if refused:  # an agent may have gone on without its model, and would then be judged unfairly
            measures.status = "cut"
        self.budget.charge(0, 0, max((measures.cost_usd or 0.0) - told, 0.0) or None)
        self.results.finish(attempt, measures)
        self._errors[cell.fingerprint] = self._errors[cell.fingerprint] + 1 if measures.status == "error" else 0
        for listener in self.listeners:
            listener(slot, measures)
        return measures
