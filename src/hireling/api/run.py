"""One run, from its options to its result."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Self

from hireling.agents import EXPLORERS, find_agent
from hireling.api import choices
from hireling.api.chat import Companions
from hireling.api.controls import PARTING_SECONDS, Controls, check_order
from hireling.api.errand import Order
from hireling.api.film import Film
from hireling.api.foreman import Foreman
from hireling.api.result import Result
from hireling.api.staging import Confirm, describe, enter_world, open_stage
from hireling.errors import HirelingError, JournalError, UsageError
from hireling.options import Options
from hireling.planning.job import Stage
from hireling.runtime import conditions
from hireling.runtime.budget import Budget
from hireling.runtime.journal import Event, Journal
from hireling.runtime.observer import View
from hireling.runtime.secrets import HIDDEN
from hireling.runtime.shift import Ending
from hireling.runtime.vocabulary import parse_goal


class Run:
    stage: Stage
    controls: Controls
    """These two are there once `opened` is set."""

    def __init__(self, options: Options, *, budget: Budget | None = None, confirm: Confirm | None = None) -> None:
        """The run's model calls also count against `budget`. Mistakes that need no game to find are raised here."""
        self.pack = choices.choose_pack(options)
        agent = options.agent or self.pack.defaults.agent
        self.options = options.model_copy(update={"agent": agent, "stay": options.stay or options.listen})
        self.listeners: list[Callable[[Event], None]] = []
        self.opened = asyncio.Event()
        self._agent = find_agent(agent) if isinstance(agent, str) else agent
        self._order = self._first_order()
        self._parent, self._confirm = budget, confirm
        self._resuming: str | None = None
        self._ending: Ending | None = None
        self._foreman: Foreman | None = None
        self._film: Film | None = None
        self._tasks: list[asyncio.Task[Any]] = []
        self._began: dict[str, Any] = {}

    @classmethod
    def resumed(cls, run: str, **changes: Any) -> Self:
        with Journal.open() as journal:
            record = journal.find(run)
            options = journal.options(record.run_id) | {"gif": None} | changes  # keep the film of its first part
        if record.status in ("done", "claimed", "unclear"):
            raise UsageError(f"Run {record.run_id} ended as {record.status}, so there is nothing to resume.")
        for key, value in options.items():
            if HIDDEN in str(value) or (
                key in ("agent", "model", "planner", "selector") and str(value)[0] == "<" and isinstance(value, str)
            ):
                raise UsageError(f"The journal keeps no secrets or objects, so give the run's {key} again.")
        resumed = cls(Options.of(**options))
        resumed._resuming = record.run_id
        return resumed

    def stop(self, reason: str = "stopped by a person") -> None:
        """No action passes the gate after this returns."""
        self._end(Ending("stopped", reason))

    async def play(self) -> Result:
        """Raises HirelingError if the run cannot begin. Whatever goes wrong later is in the result."""
        started = time.monotonic()
        async with open_stage(self.options, self.pack, self._resuming, self._parent, self._confirm) as stage:
            self.stage, self._foreman = stage, Foreman(stage, self._agent)
            self.controls = Controls(stage, self._foreman, self._end)
            stage.log.listeners = self.listeners
            if self._resuming:
                await enter_world(stage, resuming=True)
            if not self._foreman.restore() and self._order:  # before any control is heeded, so that those come later
                self._foreman.give(self._order)
            try:
                if not self._ending:
                    await self._race(*self._duties(self._foreman))
            except asyncio.CancelledError:
                self.stop()
                raise
            except HirelingError as error:
                self._end(Ending.of(error))
                if isinstance(error, UsageError) and not self.opened.is_set():
                    raise
            except Exception as error:
                self._end(Ending("failed", f"a fault in the agent or in Hireling: {error!r}"))
                raise
            finally:
                result = await self._conclude(self._foreman, time.monotonic() - started)
            return result

    def _first_order(self) -> Order | None:
        options, defaults = self.options, self.pack.defaults
        if options.order is not None:
            check_order(options.order)
        order = Order(options.order or "", options.goals, options.until)
        if not (order.text or order.goals):
            if options.stay:
                return None
            if not options.until and options.agent not in EXPLORERS:
                order = Order(defaults.order or "", defaults.goals, typed_by="rule")
                if not (order.text or order.goals) and isinstance(options.agent, str) and options.agent != "person":
                    example = f", such as {self.pack.examples[0]!r}" if self.pack.examples else ""
                    raise UsageError(f"This game has no default order. Give one{example}.")
        for goal in order.goals:
            parse_goal(goal, self.pack.goals, self.pack.vocabulary)
        return order

    async def _race(self, *works: Coroutine[Any, Any, None]) -> None:
        self._tasks = [asyncio.create_task(work) for work in works]
        for task in (await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            if not task.cancelled():
                task.result()

    async def _work(self, foreman: Foreman) -> None:
        stage = self.stage
        if not self._resuming:
            await enter_world(stage, resuming=False)
            choices.check_until(self.options, stage.observer.view.facts)
        stage.speed = choices.choose_speed(stage.options, stage.game)
        self._began = stage.log.kept("began") or {"state": stage.observer.view.state, "time": stage.clock.now()}
        stage.log.keep("began", self._began)
        stage.log.add("run", **self._identity(), **await describe(stage))
        stage.observer.watchers.insert(0, self._watch_game_time)  # first, so that a goal reached too late is no proof
        if self.options.gif:
            self._film = Film(self.options.gif, stage.game, stage.log)
            stage.observer.watchers.append(self._film.watch)
            await self._film.watch(stage.observer.view)
        for errand in foreman.errands:
            errand.announce()
            await errand.judge(stage.observer.view)
        self.opened.set()
        self._end(await foreman.work())

    def _duties(self, foreman: Foreman) -> list[Coroutine[Any, Any, None]]:
        duties = [self._work(foreman), self.controls.listen(), self._keep_time()]
        return [*duties, self._attend_chat()] if self.options.listen else duties

    async def _attend_chat(self) -> None:
        await self.opened.wait()
        assert self.pack.chat
        await Companions(self.stage, self.pack.chat, self.controls).attend()

    async def _keep_time(self) -> None:
        await asyncio.sleep(self.options.max_time or float("inf"))
        self._end(Ending("limit", f"the limit of {self.options.max_time:g} s is reached; raise it with --max-time"))

    async def _watch_game_time(self, view: View) -> None:
        if (limit := self.options.max_game_time) and view.time - self._began["time"] > limit:
            self._end(Ending("limit", f"the limit of {limit:g} game seconds is reached; raise it with --max-game-time"))

    def _end(self, ending: Ending) -> None:
        errands = self._foreman.errands if self._foreman and not self.options.stay else []
        proven = next((errand.ending for errand in errands if errand.ending and errand.ending.status == "done"), None)
        self._ending = self._ending or proven or ending
        if self._foreman:
            self._foreman.suspend(ending.reason)
        for task in self._tasks:
            task.cancel()

    async def _conclude(self, foreman: Foreman, seconds: float) -> Result:
        stage = self.stage
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.controls.close()
        for errand in foreman.errands:
            await errand.settle()
        assert self._ending
        await stage.gate.drain(PARTING_SECONDS)
        await self.controls.halt_workers()
        if self._ending.status != "done" and self._ending.outage != "game" and self._began:
            with suppress(HirelingError, TimeoutError):
                await asyncio.wait_for(stage.observer.observe(), PARTING_SECONDS)
        if self._film:
            await self._film.save()
        result = self._result(self._ending, foreman, seconds)
        try:
            stage.log.keep("result", result)
            stage.log.add("end", status=result.status, reason=result.reason)
            stage.log.describe(status=result.status, reason=result.reason)
        except JournalError as error:
            return self._result(Ending.of(error), foreman, seconds)
        return result

    def _identity(self) -> dict[str, Any]:
        stage, model = self.stage, self.stage.models.get("main")
        return {
            "run_id": stage.log.run_id,
            "game": stage.log.secrets.hide(stage.pack.name),
            "game_version": stage.game.version,
            "agent": self.options.recorded()["agent"],
            "model": model.name if model else None,
            "seed": self.options.seed,
        }

    def _result(self, ending: Ending, foreman: Foreman, seconds: float) -> Result:
        stage, view = self.stage, self.stage.observer.view
        mission = foreman.last.mission if foreman.last else None
        score = conditions.value(stage.pack.score, view.facts) if stage.pack.score else None
        return Result(
            **self._identity(),
            **asdict(stage.budget.usage),
            status=ending.status,
            reason=stage.log.secrets.hide(ending.reason),
            outage=ending.outage,
            order=mission.order if mission else self.options.order or "",
            goals=[str(goal) for goal in mission.goals] if mission else [],
            read_by=mission.read_by if mission else None,
            planned_by=mission.planned_by if mission else [],
            game_seconds=round(view.time - self._began.get("time", view.time), 3),
            wall_seconds=round(seconds, 3),
            score=score if isinstance(score, int | float) else None,
            start=self._began.get("state", {}),
            state=view.state,
        )
