"""Keeps the latest view of the game, and journals how it changes."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from hireling.runtime import conditions, patches
from hireling.runtime.game import Game
from hireling.runtime.log import Log
from hireling.runtime.reader import Parser, Reader
from hireling.runtime.replies import Picture, Reply

WHOLE_EVERY = 250  # changes between whole states in the journal, which bounds the work of seeking in it
REUSE_SECONDS = 0.05  # of wall time


@dataclass(frozen=True, slots=True)
class View:
    """One observation of the game. Nobody may change it."""

    state: dict[str, Any]
    facts: dict[str, Any]
    """The state as conditions read it, with what the pack says absence means."""
    time: float
    faults: tuple[str, ...] = ()
    """Why each observation that failed did so."""
    pictures: tuple[Picture, ...] = ()


class Observer:
    def __init__(self, game: Game, log: Log, parse: Parser) -> None:
        self.view = View({}, {}, 0.0)
        self.watchers: list[Callable[[View], Awaitable[None]]] = []
        self._game, self._log, self._reader = game, log, Reader(game, parse)
        self._last: dict[str, Any] = {}
        self._traffic = -1
        self._changes = WHOLE_EVERY
        self._reading = asyncio.Lock()

    def crew(self) -> list[str]:
        """The workers that take orders."""
        return self._reader.crew(self.view.facts)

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
            self._adopt(self._last | await self._reader.read(), moment)
            self._traffic = traffic
            for watcher in list(self.watchers):
                await watcher(self.view)
            return self.view

    async def wait_until_ready(self) -> View:
        """The first view, from a game that may still be starting."""
        await self._reader.when_ready()
        return await self.observe()

    def _adopt(self, state: dict[str, Any], moment: float) -> None:
        if self._changes >= WHOLE_EVERY:
            self._changes = 0
            self._log.add("state", state=state)
        elif patch := patches.diff(self.view.state, state):
            self._changes += 1
            self._log.add("change", patch=patch)
        facts = conditions.with_absences(state, self._game.pack.absent)
        self.view = View(state, facts, moment, tuple(self._reader.faults.values()), tuple(self._reader.pictures))
