"""A person's controls over a run. They come from this process or through the journal, and never from a model."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, Literal

from hireling.api import choices
from hireling.api.errand import Order
from hireling.api.foreman import Foreman
from hireling.errors import HirelingError, UsageError, suggest
from hireling.planning.job import Stage
from hireling.planning.orders import is_stop
from hireling.runtime.decisions import Decision, Outcome
from hireling.runtime.shift import Ending, Shift
from hireling.runtime.vocabulary import parse_goal

HEED_SECONDS = 0.25  # the gate also heeds requests before each action
LONGEST_ORDER = 2000
PARTING_SECONDS = 2.0


def check_order(text: str) -> None:
    if not text.strip():
        raise UsageError("The order is empty. Say what is to be done, or leave it out for the game's default order.")
    if len(text) > LONGEST_ORDER:
        raise UsageError(f"The order has {len(text):,} characters, and the limit is {LONGEST_ORDER:,}. Shorten it.")


def _addressed(text: str, crew: Sequence[str]) -> tuple[list[str], str]:
    """The workers that a text names, and the text without their names."""
    named = []
    for name in crew:
        text, found = re.subn(rf"@?\b{re.escape(name)}\b", " ", text, flags=re.IGNORECASE | re.ASCII)
        named += [name] if found else []
    return named, text


class Controls:
    KINDS = ("stop", "pause", "proceed", "order", "speed", "settle", "act")

    def __init__(self, stage: Stage, foreman: Foreman, end: Callable[[Ending], None]) -> None:
        self._stage, self._foreman, self._end = stage, foreman, end
        self._turn = Shift(stage.clock, stage.budget)  # the person's own
        self._chores: set[asyncio.Task[Any]] = set()
        stage.gate.heed_requests = self.heed

    def stop(self, reason: str = "stopped by a person") -> None:
        self._end(Ending("stopped", reason))

    def pause(self) -> None:
        """Take control: the agent does nothing, not even by reflex, and `act` may be used."""
        if not self._foreman.held:
            self._foreman.hold(True)
            self._stage.log.add("control", name="pause")
            self._chore(self.halt_workers())

    def proceed(self) -> None:
        """Hand control back. The agent plans afresh from what it then sees."""
        if self._foreman.held:
            self._turn.end(Ending("stopped", "control was handed back"))
            self._turn = Shift(self._stage.clock, self._stage.budget)
            self._foreman.hold(False)
            self._stage.log.add("control", name="proceed")

    def order(self, text: str = "", goals: Sequence[str] = (), player: str | None = None) -> None:
        """Give a new order in place of the present one, which goes on if the new one is not understood."""
        for goal in goals:
            parse_goal(goal, self._stage.pack.goals, self._stage.pack.vocabulary)
        if not goals:
            check_order(text)
        workers, rest = _addressed(text, self._stage.observer.crew())
        if goals or not is_stop(rest):
            return self._foreman.give(Order(text, goals, player=player))
        self._stage.log.add("order", text=text, player=player)
        halted: Sequence[str | None] = workers
        for worker in halted or [None]:
            self._foreman.call_off("stopped by a person", worker)
            self._stage.log.add("control", worker, name="halt")
        return self._chore(self.halt_workers(workers))

    def speed(self, speed: float | Literal["max"]) -> None:
        stage = self._stage
        if not stage.game.waits_for_us:
            raise UsageError("This game keeps its own time, so its speed cannot be changed.")
        stage.options = stage.options.model_copy(update={"speed": stage.options.of(game="", speed=speed).speed})
        stage.speed = choices.choose_speed(stage.options, stage.game)
        stage.start_clock()
        stage.log.add("control", name="speed", speed=stage.speed or "max")

    def settle(self, action: int, happened: bool) -> None:
        """Say what came of an action whose outcome is unknown."""
        self._stage.gate.ledger.settle(action, happened)
        for errand in self._foreman.errands:
            if errand.shift:
                errand.shift.changed.fire()

    async def act(self, tool: str, arguments: dict[str, Any], worker: str | None = None) -> Outcome:
        """Play one action as a person, through the gate."""
        stage = self._stage
        if not self._foreman.held and stage.options.agent != "person":
            raise UsageError("The agent is in control. Pause the run first.")
        worker, workers = worker or stage.game.lead, [stage.game.lead, *stage.observer.crew()]
        if worker not in workers:
            raise UsageError(f"There is no worker {worker!r}. {suggest(worker, workers)}")
        turn = self._turn
        await stage.observer.observe()
        basis = stage.gate.basis(turn, worker, len(stage.gate.ledger.news))
        return await stage.gate.act(Decision(worker, tool, arguments, "person", basis))

    def heed(self) -> None:
        """Carry out what other processes have asked for with `Journal.request`."""
        for kind, data in self._stage.log.take_requests():
            try:
                if kind == "act":
                    self._chore(self.act(**data))
                elif kind in self.KINDS:
                    getattr(self, kind)(**data)
            except UsageError as error:
                self._stage.log.add("note", text=str(error))

    async def listen(self) -> None:
        stage = self._stage
        while True:
            self.heed()
            await asyncio.sleep(HEED_SECONDS)
            if self._foreman.held and stage.clock.speed:  # a person in control must see the world move
                await stage.observer.observe(stage.clock.now() - stage.pack.time.poll * stage.clock.speed)

    async def halt_workers(self, workers: Sequence[str] = ()) -> None:
        """Some games carry on with a command, such as walking, until told otherwise."""
        game, sent = self._stage.game, self._stage.budget.usage.actions
        if sent and game.offers("on_stop"):
            with suppress(HirelingError, TimeoutError):
                async with asyncio.timeout(PARTING_SECONDS):
                    await asyncio.gather(*map(self._stage.gate.halt, workers or self._stage.observer.crew()))

    async def close(self) -> None:
        self._turn.end(Ending("stopped", "the run has ended"))
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)

    def _chore(self, work: Coroutine[Any, Any, object]) -> None:
        def done(task: asyncio.Task[object]) -> None:
            self._chores.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self._stage.log.add("note", text=str(error))

        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(done)
