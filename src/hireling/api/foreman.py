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
        self._unfinished: list[Errand] = []  # ended, but kept for `resume`
        self._planners = 0
        self._resting: set[str] = set()
        self._ending = Ending("stopped", "stopped by a person")
        self._reading: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()
        stage.observer.watchers.append(self._judge)

    def restore(self) -> bool:
        """Take up the orders of a resumed run. False if it was cut off before it had any."""
        saved = self._stage.log.kept("errands")
        if saved is None:
            return False
        self._resting, self._orders = set(saved["resting"]), deque(Order(**order) for order in saved["unread"])
        for errand in saved["errands"]:
            self._keep(Errand.restore(self._stage, errand))
        return True

    def give(self, order: Order) -> None:
        """Chat is full of lines that are no orders, so it does not hold up the work while it is read."""
        self._orders.append(order)
        self._save()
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
        if only is None:
            self._orders.clear()
            if self._reading:
                self._reading.cancel()
        else:
            for order in self._orders:
                order.stopped.append(only)
            self._resting.add(only)
            self._share_out()
        self._save()
        for errand in self.errands:
            if only in (None, errand.only):
                errand.end(Ending("stopped", reason))

    async def work(self) -> Ending:
        """The last order's ending. A run that stays never returns from here."""
        while True:
            self._changed.clear()
            await self.tidy()
            if self._orders:
                self._reading = asyncio.create_task(self._take(order := self._orders[0]))
                try:
                    await asyncio.wait([self._reading])
                finally:
                    self._reading.cancel()
                if not self._reading.cancelled():
                    self._reading.result()
                if self._orders and self._orders[0] is order:  # only now, so that a kill while reading loses nothing
                    self._orders.popleft()
                self._save()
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
                self.last = self.errands[-1] if self.errands else errand
                cut_short = errand.ending.status in ("limit", "failed") or not (self.errands or self._orders)
                if errand.ending.outage or (cut_short and not self._stage.options.stay):
                    self._unfinished.append(errand)
                self._share_out()
                self._save()

    async def _take(self, order: Order) -> None:
        stage = self._stage
        number = stage.log.add("order", text=order.text or "; ".join(order.goals), player=order.player)
        budget = f"usage/{number}"
        try:
            reading = await understand(stage, order, stage.order_budget(budget))
            if reading.question:
                return self._finish(Ending("unclear", reading.question), number, reading.addressee)
            errand = await Errand.begin(stage, order, reading, budget)
        except JournalError:
            raise
        except HirelingError as error:
            return self._finish(Ending.of(error), number, None)
        if errand.only in order.stopped:
            return self._finish(Ending("stopped", "stopped by a person"), number, errand.only)
        self._unfinished = [old for old in self._unfinished if errand.only not in (None, old.only)]
        for old in self.errands:
            if errand.only in (None, old.only):
                old.end(Ending("stopped", "a new order took its place"))
        self._resting = self._resting - {errand.only} if errand.only else set(order.stopped)
        self._keep(errand)
        errand.announce()
        stage.log.describe(order=order.text or "; ".join(order.goals))
        return await errand.judge(stage.observer.view)

    def _keep(self, errand: Errand) -> None:
        errand.on_change = self._changed.set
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
        errands = [*self._unfinished, *(errand for errand in self.errands if not errand.ending)]
        saved = {"errands": [errand.saved() for errand in errands], "unread": list(self._orders)}
        self._stage.log.keep("errands", {**saved, "resting": sorted(self._resting)})

    async def _judge(self, view: View) -> None:
        for errand in self.errands:
            await errand.judge(view)
        if (planners := sum(len(errand.mission.planned_by) for errand in self.errands)) != self._planners:
            self._planners = planners
            self._save()
