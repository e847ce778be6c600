"""Reads the game's state, and journals how it changes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from hireling.errors import GameError
from hireling.runtime import conditions, patches
from hireling.runtime.game import Game
from hireling.runtime.log import Log
from hireling.runtime.pack import Observation
from hireling.runtime.replies import Reply, shorten

WHOLE_EVERY = 250  # changes between whole states in the journal, which bounds the work of seeking in it
REUSE_SECONDS = 0.05  # of wall time

Parser = Callable[[str, str], Awaitable[Any]]


@dataclass(frozen=True, slots=True)
class View:
    """One observation of the game. Nobody may change it."""

    state: dict[str, Any]
    facts: dict[str, Any]
    """The state as conditions read it, with what the pack says absence means."""
    time: float


class Observer:
    def __init__(self, game: Game, log: Log, parse: Parser) -> None:
        """`parse` runs a named playbook function on a reply's text."""
        self.view = View({}, {}, 0.0)
        self.faults: dict[str, str] = {}
        """Why each observation that failed last time did so."""
        self.watchers: list[Callable[[View], Awaitable[None]]] = []
        self._game, self._log, self._parse = game, log, parse
        self._constants: dict[str, Any] = {}
        self._last: dict[str, Any] = {}
        self._traffic = -1
        self._changes = WHOLE_EVERY
        self._reading = asyncio.Lock()

    def crew(self) -> list[str]:
        """The workers that take orders."""
        if self._game.pack.crew.names is None:
            return self._game.names
        return [str(name) for name in conditions.value(self._game.pack.crew.names, self.view.facts) or ()]

    def note_reply(self, reply: Reply) -> None:
        """Where a pack says little or nothing, the last action's result is part of the state, as `last`."""
        if self._game.pack.folder is None or not self._game.pack.observations:
            self._last = {"last": reply.value}

    def forget(self) -> None:
        """The next observation must ask the game."""
        self._traffic = -1

    async def observe(self, since: float | None = None) -> View:
        """A view from after the last action and no older than `since`, which by default is a moment ago."""
        game, clock = self._game, self._game.clock
        if since is None:
            since = clock.now() - REUSE_SECONDS * (clock.speed or 0)
        async with self._reading:
            if self._traffic == game.traffic and self.view.time >= since:
                return self.view
            await game.advance(clock.now())
            traffic, moment = game.traffic, game.time
            self._adopt(await self._read_state(), moment)
            self._traffic = traffic
            for watcher in list(self.watchers):
                await watcher(self.view)
            return self.view

    async def wait_until_ready(self) -> View:
        """The first view, from a game that may still be starting."""
        pack = self._game.pack
        deadline = time.monotonic() + pack.connection.patience
        while True:
            self.forget()
            view = await self.observe()
            unready = conditions.why_not(pack.ready, view.facts) if pack.ready else None
            if not (fault := next(iter(self.faults.values()), unready)):
                return view
            if time.monotonic() >= deadline:
                raise GameError(f"The game is not ready after {pack.connection.patience:g} s: {fault}")
            await asyncio.sleep(0.25)

    async def _read_state(self) -> dict[str, Any]:
        state, self.faults = dict(self._last), {}
        for name, observation in self._game.pack.observations.items():
            if name in self._constants:
                value = self._constants[name]
            elif observation.each_worker:
                value = {worker: await self._read(name, observation, worker) for worker in self.crew()}
            else:
                value = await self._read(name, observation, self._game.lead)
            if observation.once and name not in self.faults:
                self._constants[name] = value
            if isinstance(value, dict) and not (observation.into or observation.each_worker):
                state.update(value)
            elif value is not None:
                state[observation.into or name] = value
        return state

    async def _read(self, name: str, observation: Observation, worker: str) -> Any:
        reply = await self._game.read(observation, worker)
        said = {"result": reply.data, "text": reply.text}
        if reply.failed or (observation.rejected and conditions.holds(observation.rejected, said)):
            self.faults[name] = f"{observation.tool} failed: {shorten(reply.text, 300)}"
            return None
        try:
            return await self._parse(observation.parser, reply.text) if observation.parser else reply.value
        except ValueError as error:
            self.faults[name] = f"{observation.parser} cannot read {shorten(reply.text, 100)!r}: {error}"
            return None

    def _adopt(self, state: dict[str, Any], moment: float) -> None:
        if self._changes >= WHOLE_EVERY:
            self._changes = 0
            self._log.add("state", state=state)
        elif patch := patches.diff(self.view.state, state):
            self._changes += 1
            self._log.add("change", patch=patch)
        self.view = View(state, conditions.with_absences(state, self._game.pack.absent), moment)
