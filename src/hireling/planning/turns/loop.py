"""The turn loop. An agent supplies only the deciding."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from pydantic import BaseModel

from hireling.models import ToolCall
from hireling.planning.turns.seat import Seat
from hireling.runtime.shift import Ending


class Action(BaseModel):
    """A call as a model writes it in JSON."""

    tool: str
    arguments: dict[str, Any] = {}

    @property
    def call(self) -> ToolCall:
        return ToolCall(self.tool, self.arguments)


class Move(NamedTuple):
    call: ToolCall
    reason: str = ""
    objection: str | None = None
    """Why the agent's own rules forbid it. It is then refused, and the model hears this."""


async def take_turns(seat: Seat, decide: Callable[[], Awaitable[Move]]) -> Ending:
    while not seat.ending:
        basis = await seat.look()
        with seat.job.thinking():
            move = await decide()
        await seat.play(move.call, basis, move.reason, move.objection)
    return seat.ending
