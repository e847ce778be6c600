"""Gives a simulated world its time and its host tools."""

import time
from collections.abc import Callable
from typing import Protocol

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel


class World(Protocol):
    def advance(self, to: float) -> None:
        """Move on to this many seconds since the start. A time in the past changes nothing."""

    def save(self) -> str:
        """Everything needed to go on from here, the random generator included."""


class Snapshot(BaseModel):
    snapshot: str


class Host[W: World]:
    """Holds a server's world.

    A hosted server offers `reset`, `advance`, `save` and `load`, and its time moves only when told.
    Any other follows the wall clock, `speed` times over.
    """

    def __init__(
        self,
        server: MCPServer,
        *,
        new: Callable[[int, str | None, int | None], W],
        restore: Callable[[str], W],
        hosted: bool,
        seed: int = 0,
        scenario: str | None = None,
        speed: float = 1.0,
    ) -> None:
        self._new, self._restore = new, restore
        self._world = new(seed, scenario, None)
        self._speed = None if hosted else speed
        self._started = time.monotonic()
        if hosted:
            for tool in (self.reset, self.advance, self.save, self.load):
                server.add_tool(tool, structured_output=tool == self.save)

    @property
    def world(self) -> W:
        """The world as it is now."""
        if self._speed is not None:
            self._world.advance((time.monotonic() - self._started) * self._speed)
        return self._world

    async def reset(self, seed: int = 0, scenario: str | None = None, workers: int | None = None) -> None:
        """Host only: start a new world."""
        try:
            self._world = self._new(seed, scenario, workers)
        except ValueError as error:
            raise ToolError(str(error)) from error

    async def advance(self, to: float) -> None:
        """Host only: move on to this many seconds since the start."""
        self._world.advance(to)

    async def save(self) -> Snapshot:
        """Host only: the whole world as text."""
        return Snapshot(snapshot=self._world.save())

    async def load(self, snapshot: str) -> None:
        """Host only: go on from a saved world."""
        self._world = self._restore(snapshot)
