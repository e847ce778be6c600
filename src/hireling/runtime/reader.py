"""Makes the calls that a pack's observations name, and puts their results together as the state."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from hireling.errors import GameError
from hireling.runtime import conditions
from hireling.runtime.conditions import Facts
from hireling.runtime.game import Game
from hireling.runtime.pack import Observation
from hireling.runtime.replies import Picture, shorten

Parser = Callable[[str, str], Awaitable[Any]]


class Reader:
    def __init__(self, game: Game, parse: Parser) -> None:
        """`parse` runs a named playbook function on a reply's text."""
        self.faults: dict[str, str] = {}
        """Why each observation that failed last time did so."""
        self.pictures: list[Picture] = []
        self._game, self._parse = game, parse
        self._constants: dict[str, Any] = {}

    def crew(self, facts: Facts) -> list[str]:
        if self._game.pack.crew.names is None:
            return self._game.names
        return [str(name) for name in conditions.value(self._game.pack.crew.names, facts) or ()]

    async def read(self) -> dict[str, Any]:
        state: dict[str, Any] = {}
        self.faults, self.pictures = {}, []
        for name, observation in self._game.pack.observations.items():
            if name in self._constants:
                value = self._constants[name]
            elif observation.each_worker:
                value = {worker: await self._read(name, observation, worker) for worker in self.crew(state)}
            else:
                value = await self._read(name, observation, self._game.lead)
            if observation.once and name not in self.faults:
                self._constants[name] = value
            if isinstance(value, dict) and not (observation.into or observation.each_worker):
                state.update(value)
            elif value is not None:
                state[observation.into or name] = value
        return state

    async def when_ready(self) -> dict[str, Any]:
        """The state of a game that may still be starting."""
        pack = self._game.pack
        deadline = time.monotonic() + pack.connection.patience
        while True:
            state = await self.read()
            unready = pack.ready and conditions.why_not(pack.ready, conditions.with_absences(state, pack.absent))
            if not (fault := next(iter(self.faults.values()), unready)):
                return state
            if time.monotonic() >= deadline:
                said = self._game.link(self._game.lead).last_words()
                raise GameError(f"The game is not ready after {pack.connection.patience:g} s: {fault}.{said}")
            await asyncio.sleep(0.25)

    async def _read(self, name: str, observation: Observation, worker: str) -> Any:
        reply = await self._game.read(observation, worker)
        said = {"result": reply.data, "text": reply.text}
        if reply.failed or (observation.rejected and conditions.holds(observation.rejected, said)):
            self.faults[name] = f"{observation.tool} failed: {shorten(reply.text, 300)}"
            return None
        self.pictures += reply.pictures
        try:
            return await self._parse(observation.parser, reply.text) if observation.parser else reply.value
        except ValueError as error:
            self.faults[name] = f"{observation.parser} cannot read {shorten(reply.text, 100)!r}: {error}"
            return None
