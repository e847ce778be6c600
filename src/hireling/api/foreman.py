"""Keeps a run's orders: takes new ones, holds and restarts their work, and says when there is none left."""

import asyncio
from collections import deque

from hireling.agents import Agent
from hireling.api.errand import Errand, Order, understand
from hireling.errors import HirelingError, JournalError
from hireling.planning.job import Stage
from hireling.runtime.observer import View
from hireling.runtime.shift import Ending


class Foreman:
    def __init__(self, stage: Stage, agent: Agent) -> None:
        self.errands: list[Errand] = []
        self.last: Errand | None = None
        self.held = False
        self._stage, self._agent = stage, agent
        self._orders: deque[Order] = deque()
        self._resting: set[str] = set()
        self._ending = Ending("stopped", "stopped by a person")
        self._reading: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()
        stage.observer.watchers.append(self._judge)

    def restore(self) -> bool:
        """Take up the orders of a resumed run. False if it was cut off before it had any."""
        saved = self._stage.log.kept("errands")
        for errand in saved or ():
            self._keep(Errand.restore(self._stage, errand))
        return saved is not None

    def give(self, order: Order) -> None:
        """Chat is full of lines that are no orders, so it does not hold up the work while it is read."""
        self._orders.append(order)
        if not order.player:
            self.suspend("a new order came")
        self._changed.set()

    def hold(self, held: bool) -> None:
        self.held = held
        if held:
            self.suspend("the run was paused")
        self._changed.set()

    def suspend(self, reason: str) -> None:
        for errand in self.errands:
            errand.suspend(reason)

    def call_off(self, reason: str, only: str | None = None) -> None:
        """End all orders, read or not. With `only`, that worker leaves its work and rests until the next order."""
        if only is None or not self.errands:
            self._orders.clear()
            if self._reading:
                self._reading.cancel()
        if only is not None:
            self._resting.add(only)
            self._share_out()
        for errand in self.errands:
            if only in (None, errand.only):
                errand.end(Ending("stopped", reason))

    async def work(self) -> Ending:
        """The last order's ending. A run that stays never returns from here."""
        while True:
            self._changed.clear()
            await self.tidy()
            if self._orders:
                self._reading = asyncio.create_task(self._take(self._orders.popleft()))
                try:
                    await asyncio.wait([self._reading])
                finally:
                    self._reading.cancel()
                if not self._reading.cancelled():
                    self._reading.result()
                continue
            if self._ending.outage in ("game", "journal") or not (self.errands or self._stage.options.stay):
                return self._ending
            self._stage.start_clock()
            for errand in self.errands:
                if not (self.held or errand.shift or errand.ending):
                    errand.start(self._agent, self._elsewhere(errand))
            await self._changed.wait()

    async def tidy(self) -> None:
        for errand in list(self.errands):
            await errand.settle()
            if errand.ending and not errand.shift:
                self.errands.remove(errand)
                self._finish(errand.ending, errand.mission.number, errand.only)
                self._share_out()
                # The last order of a run that ends with it stays on record, for `resume`.
                if self.errands or (self._stage.options.stay and not errand.ending.outage):
                    self._save()

    async def _take(self, order: Order) -> None:
        stage, budget = self._stage, self._stage.order_budget()
        number = stage.log.add("order", text=order.text or "; ".join(order.goals), player=order.player)
        try:
            reading = await understand(stage, order, budget)
            if reading.question:
                return self._finish(Ending("unclear", reading.question), number, reading.addressee)
            errand = await Errand.begin(stage, order, reading, budget)
        except JournalError:
            raise
        except HirelingError as error:
            return self._finish(Ending.of(error), number, None)
        for old in self.errands:
            if errand.only in (None, old.only):
                old.end(Ending("stopped", "a new order took its place"))
        self._resting = self._resting - {errand.only} if errand.only else set()
        self._keep(errand)
        self._save()
        stage.log.describe(order=order.text or "; ".join(order.goals))
        return await errand.judge(stage.observer.view)

    def _keep(self, errand: Errand) -> None:
        errand.on_change = self._changed.set
        errand.announce()
        self.errands.append(errand)
        self.last = errand
        self._share_out()

    def _elsewhere(self, errand: Errand) -> set[str]:
        return set() if errand.only else self._resting | {other.only for other in self.errands if other.only}

    def _share_out(self) -> None:
        for errand in self.errands:
            if errand.shift:
                errand.shift.without = self._elsewhere(errand)
                errand.shift.changed.fire()

    def _finish(self, ending: Ending, number: int, worker: str | None) -> None:
        self._ending = ending
        self._stage.log.add("finished", worker, order=number, status=ending.status, reason=ending.reason)

    def _save(self) -> None:
        self._stage.log.keep("errands", [errand.saved() for errand in self.errands if not errand.ending])

    async def _judge(self, view: View) -> None:
        for errand in self.errands:
            await errand.judge(view)
